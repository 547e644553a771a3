-- Run once with psql, with the two passwords in the environment, as a superuser or as any role
-- with CREATEROLE and CREATEDB, such as the admin of a managed service.
-- A table's owner can switch off its triggers, so the site runs as a role that owns nothing.
\set ON_ERROR_STOP on
\getenv owner_password POSTGRES_OWNER_PASSWORD
\getenv app_password POSTGRES_APP_PASSWORD

CREATE ROLE dnwm_owner LOGIN PASSWORD :'owner_password';
CREATE ROLE dnwm LOGIN PASSWORD :'app_password';
-- Only a member of a role can give it a database, or set its default privileges.
GRANT dnwm_owner TO CURRENT_USER;
CREATE DATABASE dnwm OWNER dnwm_owner ENCODING 'UTF8' TEMPLATE template0;
REVOKE ALL ON DATABASE dnwm FROM PUBLIC;
GRANT CONNECT ON DATABASE dnwm TO dnwm;

\connect dnwm
-- Some services keep the public schema for their admin.
GRANT USAGE, CREATE ON SCHEMA public TO dnwm_owner;
ALTER DEFAULT PRIVILEGES FOR ROLE dnwm_owner GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO dnwm;
ALTER DEFAULT PRIVILEGES FOR ROLE dnwm_owner GRANT USAGE, SELECT ON SEQUENCES TO dnwm;

-- Otherwise PostgreSQL's log quotes a failed statement and its row, documents included.
DO $$
BEGIN
    ALTER DATABASE dnwm SET log_min_error_statement = panic;
    ALTER DATABASE dnwm SET log_error_verbosity = terse;
EXCEPTION WHEN insufficient_privilege THEN
    RAISE WARNING 'The database is ready, but only a superuser can keep documents out of its log.'
    USING HINT = 'In the service''s settings, set log_min_error_statement = panic'
        ' and log_error_verbosity = terse.';
END $$;
