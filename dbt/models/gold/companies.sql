from {{ known('companies') }}
