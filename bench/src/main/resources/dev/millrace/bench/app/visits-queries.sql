-- name: count-filtered
-- parameters: 800 + X
SELECT COUNT(*), SUM(advertiser), AVG(width) FROM visit WHERE advertiser <> 0 AND width >= ?;
-- name: mean-of-wide-keys
SELECT AVG(user_key), MIN(seen_at), MAX(seen_at) FROM visit;
-- name: distinct-users
SELECT COUNT(DISTINCT user_key) FROM visit;
-- name: distinct-texts
SELECT COUNT(DISTINCT url), COUNT(DISTINCT title), COUNT(DISTINCT search) FROM visit;
-- name: users-by-region
SELECT region, SUM(advertiser), COUNT(*) n, AVG(width), COUNT(DISTINCT user_key) FROM visit GROUP BY region ORDER BY n DESC, region LIMIT 10;
-- name: top-searches
SELECT search, COUNT(DISTINCT user_key) n FROM visit WHERE search <> '' GROUP BY search ORDER BY n DESC, search LIMIT 10;
-- name: user-minute-search
SELECT user_key, EXTRACT(MINUTE FROM seen_at) m, search, COUNT(*) n FROM visit GROUP BY user_key, m, search ORDER BY n DESC, 1, 2, 3 LIMIT 10;
-- name: all-groups-distinct
SELECT view_key, ip, COUNT(*) n, SUM(reloaded), AVG(width) FROM visit GROUP BY view_key, ip ORDER BY n DESC, view_key LIMIT 10;
-- name: top-urls
SELECT url, COUNT(*) n FROM visit GROUP BY url ORDER BY n DESC, url LIMIT 10;
-- name: contains
-- parameters: '%weather/' || (1 + X) || '%'
SELECT COUNT(*) FROM visit WHERE url LIKE ?;
-- name: contains-any-case
-- parameters: '%games page ' || (1 + X) || '%', '%JOBS/' || (1 + X) || '%'
SELECT COUNT(*) FROM visit WHERE LOWER(title) LIKE ? OR referrer ILIKE ?;
-- name: least-texts
SELECT search, MIN(url), MIN(title), COUNT(*) n FROM visit WHERE title LIKE '%Games%' AND url NOT LIKE '%.html' AND search <> '' GROUP BY search ORDER BY n DESC, search LIMIT 10;
-- name: whole-rows-top
-- parameters: '%travel%', 30000 - X
SELECT * FROM visit WHERE url LIKE ? AND load_ms < ? ORDER BY load_ms DESC, id LIMIT 10;
-- name: first-by-text
SELECT search FROM visit WHERE search <> '' ORDER BY search LIMIT 10;
-- name: url-lengths
-- parameters: 1000 + X
SELECT site, AVG(LENGTH(url)) len, COUNT(*) FROM visit GROUP BY site HAVING COUNT(*) > ? ORDER BY len DESC, site LIMIT 25;
-- name: referring-hosts
-- duckdb: SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1') host, COUNT(*) n, MIN(referrer) FROM visit WHERE referrer <> '' GROUP BY host ORDER BY n DESC, host LIMIT 25
SELECT REGEXP_REPLACE(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '$1') host, COUNT(*) n, MIN(referrer) FROM visit WHERE referrer <> '' GROUP BY host ORDER BY n DESC, host LIMIT 25;
-- name: url-prefixes
SELECT SUBSTRING(REPLACE(url, 'www.', ''), 9, 20) prefix, COUNT(*) n FROM visit GROUP BY prefix ORDER BY n DESC, prefix LIMIT 25;
-- name: source-and-target
-- parameters: DATE '2025-07-03', DATE '2025-07-12', 1000 + 10 * X
SELECT CASE WHEN advertiser = 0 THEN referrer ELSE '' END source, url, COUNT(*) n FROM visit WHERE seen_on BETWEEN ? AND ? AND reloaded = 0 GROUP BY source, url ORDER BY n DESC, 1, 2 LIMIT 10 OFFSET ?;
-- name: views-per-minute
-- parameters: 1000 + 10 * X
SELECT DATE_TRUNC('MINUTE', seen_at) m, COUNT(*) FROM visit WHERE reloaded = 0 GROUP BY m ORDER BY m LIMIT 10 OFFSET ?;
-- name: histogram-of-logs
SELECT FLOOR(LN(load_ms + 1)) bucket, COUNT(*), MAX(SQRT(score)) FROM visit GROUP BY bucket ORDER BY bucket;
-- name: sum-of-doubles
SELECT phone, SUM(score), AVG(score) FROM visit GROUP BY phone ORDER BY phone;
-- name: load-percentiles
SELECT seen_on, MEDIAN(load_ms), PERCENTILE_CONT(0.95) WITHIN GROUP (ORDER BY load_ms) FROM visit GROUP BY seen_on ORDER BY seen_on;
-- name: visits-in-a-row
SELECT COUNT(*) FROM (SELECT seen_at, LAG(seen_at) OVER (PARTITION BY user_key ORDER BY seen_at) earlier FROM visit) v WHERE earlier IS NULL OR seen_at > earlier + INTERVAL '30' MINUTE;
-- name: self-join-on-text
-- parameters: 20 + X
SELECT COUNT(*) FROM visit WHERE url IN (SELECT url FROM visit WHERE title LIKE '%news%' GROUP BY url HAVING COUNT(*) > ?);
