-- name: revenue-by-month
SELECT DATE_TRUNC('MONTH', placed_at) m, COUNT(*), SUM(total) FROM purchase WHERE status <> 'CANCELLED' GROUP BY DATE_TRUNC('MONTH', placed_at) ORDER BY 1;
-- name: revenue-by-formatted-day
-- duckdb: SELECT strftime(placed_at, '%Y-%m-%d') d, SUM(total) FROM purchase GROUP BY 1 ORDER BY 1
SELECT FORMATDATETIME(placed_at, 'yyyy-MM-dd') d, SUM(total) FROM purchase GROUP BY FORMATDATETIME(placed_at, 'yyyy-MM-dd') ORDER BY 1;
-- name: busiest-hours
SELECT CAST(placed_at AS DATE) d, EXTRACT(HOUR FROM placed_at) h, COUNT(*) n FROM purchase GROUP BY CAST(placed_at AS DATE), EXTRACT(HOUR FROM placed_at) ORDER BY n DESC, d, h LIMIT 20;
-- name: hours-to-ship
-- duckdb: SELECT channel, AVG(date_diff('hour', placed_at, shipped_at)), MAX(date_diff('hour', placed_at, shipped_at)) FROM purchase WHERE shipped_at > placed_at + INTERVAL 2 DAY GROUP BY channel ORDER BY 1
SELECT channel, AVG(DATEDIFF(HOUR, placed_at, shipped_at)), MAX(DATEDIFF(HOUR, placed_at, shipped_at)) FROM purchase WHERE shipped_at > DATEADD(DAY, 2, placed_at) GROUP BY channel ORDER BY 1;
-- name: dashboard-for-a-period
-- parameters: TIMESTAMP '2023-02-01 00:00:00' + X * INTERVAL '3' DAY, TIMESTAMP '2023-05-01 00:00:00' + X * INTERVAL '3' DAY
SELECT c.name, SUM(l.quantity * l.unit_price * (1 - l.discount)) revenue FROM purchase p JOIN purchase_line l ON l.purchase_id = p.id JOIN product d ON d.id = l.product_id
JOIN category c ON c.id = d.category_id WHERE p.placed_at >= ? AND p.placed_at < ? GROUP BY c.name ORDER BY revenue DESC, c.name LIMIT 10;
-- name: dashboard-for-a-week
-- parameters: TIMESTAMP '2023-02-01 00:00:00' + X * INTERVAL '5' DAY, TIMESTAMP '2023-02-08 00:00:00' + X * INTERVAL '5' DAY
SELECT a.country, COUNT(DISTINCT p.id), SUM(l.quantity) FROM purchase p JOIN account a ON a.id = p.account_id JOIN purchase_line l ON l.purchase_id = p.id
WHERE p.placed_at >= ? AND p.placed_at < ? GROUP BY a.country ORDER BY 1;
-- name: search-page
-- parameters: '%' || (10 + X) || ' amber%', '%' || (10 + X) || '@%', 20 * MOD(X, 3)
SELECT p.id, p.public_id, p.status, p.placed_at, p.total, p.address, a.email FROM purchase p JOIN account a ON a.id = p.account_id
WHERE a.deleted_at IS NULL AND (LOWER(p.address) LIKE ? OR LOWER(a.email) LIKE ?) ORDER BY p.total DESC, p.id LIMIT 20 OFFSET ?;
-- name: search-count
-- parameters: '%' || (10 + X) || ' amber%', '%' || (10 + X) || '@%'
SELECT COUNT(p.id) FROM purchase p JOIN account a ON a.id = p.account_id WHERE a.deleted_at IS NULL AND (LOWER(p.address) LIKE ? OR LOWER(a.email) LIKE ?);
-- name: optional-filters
-- parameters: 'PAID', 'PAID', CAST(NULL AS VARCHAR), CAST(NULL AS VARCHAR), 100 + X, 100 + X
SELECT id, public_id, account_id, status, channel, placed_at, shipped_at, total, coupon, address FROM purchase
WHERE (? IS NULL OR status = ?) AND (? IS NULL OR channel = ?) AND (? IS NULL OR total >= ?) ORDER BY shipped_at DESC, id LIMIT 50;
-- name: people-by-full-name
-- parameters: '%R ' || SUBSTRING('ABCDEFGHIJKLMNOPQRSTUVWYZ', 1 + MOD(X, 25), 1) || '%', X / 25
SELECT id, email FROM account WHERE UPPER(first_name || ' ' || last_name) LIKE ? AND id > ? ORDER BY LOWER(last_name), id LIMIT 25;
-- name: mail-domains
SELECT SUBSTRING(a.email, POSITION('@' IN a.email) + 1) host, COUNT(*), SUM(p.total) FROM account a JOIN purchase p ON p.account_id = a.id GROUP BY SUBSTRING(a.email, POSITION('@' IN a.email) + 1) ORDER BY 1;
-- name: postcodes
-- duckdb: SELECT LEFT(RIGHT(address, 5), 2) area, COUNT(*), AVG(total) FROM purchase GROUP BY 1 ORDER BY 1
SELECT LEFT(RIGHT(address, 5), 2) area, COUNT(*), ROUND(AVG(total), 2) FROM purchase GROUP BY LEFT(RIGHT(address, 5), 2) ORDER BY 1;
-- name: coupon-families
-- duckdb: SELECT COALESCE(regexp_replace(coupon, '[0-9]+', '', 'g'), 'none') family, COUNT(*) FROM purchase WHERE regexp_matches(address, '^[1-4][0-9]* ') GROUP BY 1 ORDER BY 1
SELECT COALESCE(REGEXP_REPLACE(coupon, '[0-9]+', ''), 'none') family, COUNT(*) FROM purchase WHERE REGEXP_LIKE(address, '^[1-4][0-9]* ') GROUP BY family ORDER BY 1;
-- name: review-text
-- parameters: '%arrived ' || MOD(X, 30) || ' days%', X / 30
SELECT d.category_id, COUNT(*), AVG(r.stars) FROM review r JOIN product d ON d.id = r.product_id WHERE r.body LIKE ? AND r.id > ? GROUP BY d.category_id ORDER BY 1;
-- name: latest-review-with-its-text
SELECT r.product_id, r.stars, r.body FROM review r WHERE r.id = (SELECT MAX(x.id) FROM review x WHERE x.product_id = r.product_id AND x.stars <= 3) ORDER BY r.product_id LIMIT 100;
-- name: order-value-percentiles
-- duckdb: SELECT channel, MEDIAN(CAST(total AS DOUBLE)), QUANTILE_CONT(CAST(total AS DOUBLE), 0.9), QUANTILE_CONT(CAST(total AS DOUBLE), 0.99) FROM purchase GROUP BY channel ORDER BY 1
SELECT channel, MEDIAN(total), PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY total), PERCENTILE_CONT(0.99) WITHIN GROUP (ORDER BY total) FROM purchase GROUP BY channel ORDER BY 1;
-- name: skus-of-each-order
-- duckdb: SELECT l.purchase_id, string_agg(d.sku, ',' ORDER BY l.id) FROM purchase_line l JOIN product d ON d.id = l.product_id WHERE l.purchase_id <= 100000 GROUP BY 1 ORDER BY 1
SELECT l.purchase_id, LISTAGG(d.sku, ',') WITHIN GROUP (ORDER BY l.id) FROM purchase_line l JOIN product d ON d.id = l.product_id WHERE l.purchase_id <= 100000 GROUP BY l.purchase_id ORDER BY 1;
-- name: cohorts
-- duckdb: SELECT EXTRACT(YEAR FROM a.created_at) * 100 + EXTRACT(MONTH FROM a.created_at) cohort, date_diff('month', a.created_at, p.placed_at) age, COUNT(DISTINCT a.public_id) FROM account a JOIN purchase p ON p.account_id = a.id GROUP BY 1, 2 ORDER BY 1, 2
SELECT EXTRACT(YEAR FROM a.created_at) * 100 + EXTRACT(MONTH FROM a.created_at) cohort, DATEDIFF(MONTH, a.created_at, p.placed_at) age, COUNT(DISTINCT a.public_id)
FROM account a JOIN purchase p ON p.account_id = a.id GROUP BY cohort, age ORDER BY 1, 2;
-- name: gaps-between-orders
-- duckdb: SELECT channel, COUNT(*), MAX(gap) FROM (SELECT channel, date_diff('day', LAG(placed_at) OVER (PARTITION BY account_id ORDER BY placed_at), placed_at) gap FROM purchase) g WHERE gap > 30 GROUP BY channel ORDER BY 1
SELECT channel, COUNT(*), MAX(gap) FROM (SELECT channel, DATEDIFF(DAY, LAG(placed_at) OVER (PARTITION BY account_id ORDER BY placed_at), placed_at) gap FROM purchase) g WHERE gap > 30 GROUP BY channel ORDER BY 1;
-- name: share-of-account-total
SELECT COUNT(*) FROM (SELECT total / SUM(total) OVER (PARTITION BY account_id) part FROM purchase) s WHERE part > 0.5;
-- name: unit-margin
-- duckdb: SELECT d.category_id, AVG(CAST(l.unit_price AS DOUBLE) / d.price), SUM(d.weight * l.quantity) > 5000 FROM purchase_line l JOIN product d ON d.id = l.product_id WHERE d.active GROUP BY 1 ORDER BY 1
SELECT d.category_id, ROUND(AVG(l.unit_price / d.price), 3), SUM(d.weight * l.quantity) > 5000 FROM purchase_line l JOIN product d ON d.id = l.product_id WHERE d.active GROUP BY d.category_id ORDER BY 1;
-- name: category-tree
WITH RECURSIVE tree(id, root) AS (SELECT id, id FROM category WHERE parent_id IS NULL UNION ALL SELECT c.id, t.root FROM category c JOIN tree t ON c.parent_id = t.id)
SELECT t.root, SUM(l.quantity) FROM tree t JOIN product d ON d.category_id = t.id JOIN purchase_line l ON l.product_id = d.id GROUP BY t.root ORDER BY 1;
-- name: accounts-with-counts
-- parameters: 25 * X
SELECT a.id, a.email, a.tier, (SELECT COUNT(*) FROM purchase p WHERE p.account_id = a.id) orders, (SELECT MAX(r.written_on) FROM review r WHERE r.account_id = a.id) last_review
FROM account a WHERE a.deleted_at IS NULL ORDER BY orders DESC, a.id LIMIT 25 OFFSET ?;
-- name: distinct-entities
SELECT DISTINCT p.id, p.public_id, p.status, p.placed_at, p.total, p.address FROM purchase p JOIN purchase_line l ON l.purchase_id = p.id JOIN product d ON d.id = l.product_id
WHERE d.name LIKE 'cedar%' AND l.quantity > 2 ORDER BY p.id;
-- name: export
SELECT p.id, p.placed_at, a.email, a.country, p.total, p.address FROM purchase p JOIN account a ON a.id = p.account_id ORDER BY a.email, p.id;
-- name: one-account
-- parameters: 1000 + X
SELECT d.name, SUM(l.quantity) FROM purchase p JOIN purchase_line l ON l.purchase_id = p.id JOIN product d ON d.id = l.product_id WHERE p.account_id = ? GROUP BY d.name ORDER BY 1;
