from {{ known('aliases') }}
