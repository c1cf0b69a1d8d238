-- A delivery firm's vehicles and trips over a year: UUID and CHAR keys, zoned times, enums, REAL, wide decimals and Greek text.
SET @drivers = CAST(8000 * @scale AS BIGINT);
SET @vehicles = CAST(5000 * @scale AS BIGINT);
SET @trips = CAST(300000 * @scale AS BIGINT);
CREATE TABLE depot (code CHAR(4) PRIMARY KEY, town VARCHAR(60) NOT NULL, opens TIME NOT NULL, closes TIME NOT NULL) AS
SELECT 'D' || (99 + X), ARRAY['Αθήνα', 'Πάτρα', 'Βόλος', 'Łódź', 'Malmö', 'Porto'][1 + pick(X, 1, 6)] || ' ' || X,
    DATEADD(MINUTE, 30 * pick(X, 2, 8), TIME '05:00:00'), DATEADD(MINUTE, 30 * pick(X, 3, 8), TIME '18:00:00')
FROM SYSTEM_RANGE(1, 120);
CREATE TABLE driver (id UUID PRIMARY KEY, login VARCHAR_IGNORECASE(60) NOT NULL, full_name VARCHAR(120) NOT NULL,
    depot_code CHAR(4) NOT NULL, hired_on DATE NOT NULL, hourly_rate NUMERIC(9, 4) NOT NULL) AS
SELECT guid(X, 4), word(X, 5) || X, ARRAY['Νίκος', 'Ελένη', 'Zoë', 'Björn', 'João', 'Anna'][1 + pick(X, 6, 6)] || ' ' || word(X, 7),
    'D' || (100 + skewed(X, 8, 120)), DATEADD(DAY, pick(X, 9, 3000), DATE '2016-01-01'), (140000 + pick(X, 10, 160000)) * 0.0001
FROM SYSTEM_RANGE(1, @drivers);
CREATE TABLE vehicle (plate CHAR(8) PRIMARY KEY, kind ENUM('BIKE', 'CAR', 'TRUCK', 'VAN') NOT NULL, electric BOOLEAN NOT NULL,
    payload_kg SMALLINT NOT NULL) AS
SELECT 'FL' || LPAD(X, 6, '0'), ARRAY['VAN', 'CAR', 'TRUCK', 'BIKE'][1 + skewed(X, 11, 4)], pick(X, 12, 4) = 0, 50 + 50 * pick(X, 13, 200)
FROM SYSTEM_RANGE(1, @vehicles);
CREATE TABLE trip (id UUID PRIMARY KEY, driver_id UUID NOT NULL, plate CHAR(8) NOT NULL,
    state ENUM('ABORTED', 'DELAYED', 'DONE', 'PLANNED') NOT NULL, started_at TIMESTAMP WITH TIME ZONE NOT NULL,
    ended_at TIMESTAMP WITH TIME ZONE, slot TIME NOT NULL, distance_km REAL NOT NULL, fuel_litres DOUBLE PRECISION,
    charge NUMERIC(28, 12) NOT NULL, remarks CLOB) AS
SELECT guid(X, 14), guid(1 + skewed(X, 15, @drivers), 4), 'FL' || LPAD(1 + pick(X, 16, @vehicles), 6, '0'),
    ARRAY['DONE', 'DELAYED', 'PLANNED', 'ABORTED'][1 + skewed(X, 17, 4)],
    DATEADD(SECOND, X * 31000000 / @trips, TIMESTAMP WITH TIME ZONE '2025-01-01 00:00:00+00'),
    CASE WHEN pick(X, 18, 12) > 0
        THEN DATEADD(SECOND, X * 31000000 / @trips + 300 + skewed(X, 19, 30000), TIMESTAMP WITH TIME ZONE '2025-01-01 00:00:00+00') END,
    DATEADD(MINUTE, 15 * pick(X, 20, 96), TIME '00:00:00'), (4 + skewed(X, 21, 2400)) * 0.25,
    CASE WHEN pick(X, 22, 4) > 0 THEN SQRT(1 + pick(X, 23, 9000)) END, (1 + skewed(X, 24, 20000000000000000)) * 0.000000001001,
    CASE WHEN pick(X, 25, 5) = 0
        THEN 'Gate ' || pick(X, 26, 40) || ' was closed near ' || word(X, 27) || '. ' || REPEAT('Waited. ', pick(X, 28, 20)) END
FROM SYSTEM_RANGE(1, @trips);
CREATE TABLE reading (id BIGINT PRIMARY KEY, trip_id UUID NOT NULL, taken_at TIMESTAMP WITH TIME ZONE NOT NULL,
    speed REAL NOT NULL, cargo_celsius REAL, battery TINYINT NOT NULL) AS
SELECT X, guid(1 + (X - 1) / 3, 14),
    DATEADD(SECOND, (1 + (X - 1) / 3) * 31000000 / @trips + 90 * MOD(X - 1, 3), TIMESTAMP WITH TIME ZONE '2025-01-01 00:00:00+00'),
    pick(X, 29, 260) * 0.5, CASE WHEN pick(X, 30, 3) = 0 THEN pick(X, 31, 160) * 0.25 - 22 END, pick(X, 32, 101)
FROM SYSTEM_RANGE(1, @trips * 3);
CREATE INDEX ON trip (started_at);
ALTER TABLE driver ADD FOREIGN KEY (depot_code) REFERENCES depot NOCHECK;
ALTER TABLE trip ADD FOREIGN KEY (driver_id) REFERENCES driver NOCHECK;
ALTER TABLE trip ADD FOREIGN KEY (plate) REFERENCES vehicle NOCHECK;
ALTER TABLE reading ADD FOREIGN KEY (trip_id) REFERENCES trip NOCHECK;
