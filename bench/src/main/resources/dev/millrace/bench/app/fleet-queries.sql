-- name: trips-by-week
-- parameters: TIMESTAMP WITH TIME ZONE '2025-01-08 00:00:00+00' + X * INTERVAL '1' HOUR
-- duckdb: SELECT DATE_TRUNC('week', started_at) w, state, COUNT(*), SUM(charge) FROM trip WHERE started_at >= ? GROUP BY w, state ORDER BY 1, 2
SELECT DATE_TRUNC('ISO_WEEK', started_at) w, state, COUNT(*), SUM(charge) FROM trip WHERE started_at >= ? GROUP BY w, state ORDER BY 1, 2;
-- name: depot-scoreboard
-- parameters: TIMESTAMP WITH TIME ZONE '2025-03-01 00:00:00+00' + X * INTERVAL '1' HOUR, TIMESTAMP WITH TIME ZONE '2025-09-01 00:00:00+00' + X * INTERVAL '1' HOUR
SELECT p.town, COUNT(*) n, COUNT(DISTINCT t.driver_id), SUM(t.distance_km) FROM trip t JOIN driver d ON d.id = t.driver_id
JOIN depot p ON p.code = d.depot_code WHERE t.started_at >= ? AND t.started_at < ? GROUP BY p.town ORDER BY n DESC, p.town LIMIT 20;
-- name: outside-opening-hours
-- parameters: 1 + X
SELECT p.code, COUNT(*) FROM trip t JOIN driver d ON d.id = t.driver_id JOIN depot p ON p.code = d.depot_code
WHERE t.slot NOT BETWEEN p.opens AND p.closes AND t.distance_km > ? GROUP BY p.code ORDER BY 1;
-- name: minutes-by-vehicle-kind
-- parameters: TIMESTAMP WITH TIME ZONE '2025-01-05 00:00:00+00' + X * INTERVAL '1' HOUR
-- duckdb: SELECT v.kind, v.electric, AVG(date_diff('minute', CAST(t.started_at AS TIMESTAMP), CAST(t.ended_at AS TIMESTAMP))), MAX(t.ended_at) FROM trip t JOIN vehicle v ON v.plate = t.plate WHERE t.started_at >= ? GROUP BY v.kind, v.electric ORDER BY 1, 2
SELECT v.kind, v.electric, AVG(DATEDIFF(MINUTE, t.started_at, t.ended_at)), MAX(t.ended_at) FROM trip t JOIN vehicle v ON v.plate = t.plate WHERE t.started_at >= ? GROUP BY v.kind, v.electric ORDER BY 1, 2;
-- name: fuel-economy
-- parameters: 5 + X
SELECT v.kind, AVG(100 * t.fuel_litres / t.distance_km), ROUND(STDDEV_SAMP(t.fuel_litres), 4), ROUND(CORR(t.fuel_litres, t.distance_km), 4)
FROM trip t JOIN vehicle v ON v.plate = t.plate WHERE NOT v.electric AND t.distance_km > ? GROUP BY v.kind ORDER BY 1;
-- name: speeding-drivers
-- parameters: 110 + X * 0.125
SELECT d.id, d.full_name, COUNT(*) n, MAX(r.speed) FROM reading r JOIN trip t ON t.id = r.trip_id JOIN driver d ON d.id = t.driver_id
WHERE r.speed > ? GROUP BY d.id, d.full_name ORDER BY n DESC, d.id LIMIT 25;
-- name: cold-chain-breaks
-- parameters: 8 + X * 0.125
SELECT t.state, COUNT(*) FROM trip t WHERE t.id IN (SELECT r.trip_id FROM reading r WHERE r.cargo_celsius > ?) GROUP BY t.state ORDER BY 1;
-- name: idle-drivers
-- parameters: TIMESTAMP WITH TIME ZONE '2025-12-01 00:00:00+00' + X * INTERVAL '1' HOUR
SELECT d.depot_code, COUNT(*) FROM driver d WHERE NOT EXISTS (SELECT 1 FROM trip t WHERE t.driver_id = d.id AND t.started_at >= ?)
GROUP BY d.depot_code ORDER BY 1;
-- name: page-of-trips
-- parameters: 'DELAYED', 30 * X
SELECT t.id, t.plate, t.state, t.started_at, t.ended_at, t.distance_km, t.charge, t.remarks, d.full_name FROM trip t
JOIN driver d ON d.id = t.driver_id WHERE t.state = ? ORDER BY t.distance_km DESC, t.id LIMIT 30 OFFSET ?;
-- name: search-remarks
-- parameters: '%gate ' || (1 + X) || '%closed%'
SELECT v.kind, COUNT(*) FROM trip t JOIN vehicle v ON v.plate = t.plate WHERE LOWER(t.remarks) LIKE ? GROUP BY v.kind ORDER BY 1;
-- name: search-drivers
-- parameters: '%ελένη%', 'CEDAR' || (1 + X) || '%'
-- duckdb: SELECT d.login, COUNT(*) n, SUM(t.charge) FROM driver d JOIN trip t ON t.driver_id = d.id WHERE LOWER(d.full_name) LIKE ? OR d.login ILIKE ? GROUP BY d.login ORDER BY n DESC, SUM(t.charge) LIMIT 20
SELECT d.login, COUNT(*) n, SUM(t.charge) FROM driver d JOIN trip t ON t.driver_id = d.id WHERE LOWER(d.full_name) LIKE ? OR d.login LIKE ? GROUP BY d.login ORDER BY n DESC, SUM(t.charge) LIMIT 20;
-- name: wages-by-month
-- parameters: TIMESTAMP WITH TIME ZONE '2025-01-03 00:00:00+00' + X * INTERVAL '1' HOUR
-- duckdb: SELECT strftime(CAST(t.started_at AS TIMESTAMP), '%Y-%m') m, SUM(d.hourly_rate * date_diff('minute', CAST(t.started_at AS TIMESTAMP), CAST(t.ended_at AS TIMESTAMP))) FROM trip t JOIN driver d ON d.id = t.driver_id WHERE t.ended_at > ? GROUP BY m ORDER BY 1
SELECT TO_CHAR(t.started_at, 'YYYY-MM') m, SUM(d.hourly_rate * DATEDIFF(MINUTE, t.started_at, t.ended_at)) FROM trip t JOIN driver d ON d.id = t.driver_id WHERE t.ended_at > ? GROUP BY m ORDER BY 1;
-- name: speed-by-hour
-- parameters: X
SELECT EXTRACT(HOUR FROM taken_at) h, MEDIAN(speed), PERCENTILE_CONT(0.75) WITHIN GROUP (ORDER BY speed), MIN(battery) FROM reading
WHERE id > ? GROUP BY h ORDER BY 1;
-- name: last-trip-of-each-vehicle
-- parameters: TIMESTAMP WITH TIME ZONE '2025-12-01 00:00:00+00' + X * INTERVAL '1' HOUR
SELECT plate, id, started_at FROM (SELECT plate, id, started_at, ROW_NUMBER() OVER (PARTITION BY plate ORDER BY started_at DESC) place
FROM trip WHERE started_at < ?) s WHERE place = 1 ORDER BY plate;
-- name: sudden-braking
-- parameters: 60 + X
SELECT COUNT(*), COUNT(DISTINCT trip_id) FROM (SELECT trip_id, LAG(speed) OVER (PARTITION BY trip_id ORDER BY taken_at) - speed slowing
FROM reading) s WHERE slowing > ?;
-- name: running-charges
-- parameters: 1 + X
SELECT d, SUM(charged) OVER (ORDER BY d), AVG(trips) OVER (ORDER BY d ROWS 6 PRECEDING)
FROM (SELECT DATE_TRUNC('DAY', started_at) d, SUM(charge) charged, COUNT(*) trips FROM trip WHERE distance_km > ? GROUP BY d) s ORDER BY d;
-- name: vehicles-of-each-driver
-- parameters: TIMESTAMP WITH TIME ZONE '2025-11-01 00:00:00+00' + X * INTERVAL '1' HOUR
-- duckdb: SELECT driver_id, string_agg(plate, ' ' ORDER BY started_at) FROM trip WHERE started_at >= ? GROUP BY driver_id ORDER BY 1
SELECT driver_id, LISTAGG(plate, ' ') WITHIN GROUP (ORDER BY started_at) FROM trip WHERE started_at >= ? GROUP BY driver_id ORDER BY 1;
-- name: invoice-export
-- parameters: TIMESTAMP WITH TIME ZONE '2025-07-01 00:00:00+00' + X * INTERVAL '1' HOUR
SELECT t.id, d.full_name, t.plate, t.started_at, ROUND(t.charge, 2) FROM trip t JOIN driver d ON d.id = t.driver_id
WHERE t.state = 'DONE' AND t.started_at >= ? ORDER BY d.full_name, t.id;
