--liquibase formatted sql

--changeset test:1 dbms:h2
INSERT INTO migrated VALUES 'liquibase';
