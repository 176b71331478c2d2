from {{ known('decisions') }}
