-- Queries of the semantics files that need not run in the engine. Remove a line once the engine answers it.

-- The keyword UNIQUE.
SELECT UNIQUE (SELECT a FROM t) AS p FROM t;
