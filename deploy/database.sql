-- Run once with psql, as a superuser, with the two passwords in the environment.
-- A table's owner can switch off its triggers, so the site runs as a role that owns nothing.
\set ON_ERROR_STOP on
\getenv owner_password POSTGRES_OWNER_PASSWORD
\getenv app_password POSTGRES_APP_PASSWORD

CREATE ROLE dnwm_owner LOGIN PASSWORD :'owner_password';
CREATE ROLE dnwm LOGIN PASSWORD :'app_password';
CREATE DATABASE dnwm OWNER dnwm_owner ENCODING 'UTF8' TEMPLATE template0;
REVOKE ALL ON DATABASE dnwm FROM PUBLIC;
GRANT CONNECT ON DATABASE dnwm TO dnwm;

-- Otherwise PostgreSQL's log quotes a failed statement and its row, documents included.
ALTER DATABASE dnwm SET log_min_error_statement = panic;
ALTER DATABASE dnwm SET log_error_verbosity = terse;

\connect dnwm
ALTER DEFAULT PRIVILEGES FOR ROLE dnwm_owner GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO dnwm;
ALTER DEFAULT PRIVILEGES FOR ROLE dnwm_owner GRANT USAGE, SELECT ON SEQUENCES TO dnwm;
