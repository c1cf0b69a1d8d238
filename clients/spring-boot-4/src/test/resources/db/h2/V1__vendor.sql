-- Found through the location db/{vendor}, only if the connection says that it is H2.
CREATE TABLE migrated (tool VARCHAR) AS VALUES 'flyway';
