-- One wide table of page views over three weeks, with long texts that repeat.
SET @visits = CAST(1000000 * @scale AS BIGINT);
SET @topics = ARRAY['news', 'sport', 'video', 'shop', 'cart', 'Games', 'music', 'travel', 'weather', 'recipes', 'погода', 'новости',
    'cars', 'Jobs', 'maps', 'photo', 'forum', 'films', 'books'];
SET LAZY_QUERY_EXECUTION TRUE;
CREATE TABLE visit (id BIGINT PRIMARY KEY, view_key BIGINT NOT NULL, seen_at TIMESTAMP NOT NULL, seen_on DATE NOT NULL,
    user_key BIGINT NOT NULL, site INT NOT NULL, region INT NOT NULL, ip INT NOT NULL, url VARCHAR NOT NULL, title VARCHAR NOT NULL,
    referrer VARCHAR NOT NULL, search VARCHAR NOT NULL, phone VARCHAR NOT NULL, advertiser SMALLINT NOT NULL, width SMALLINT NOT NULL,
    reloaded SMALLINT NOT NULL, load_ms INT NOT NULL, score DOUBLE PRECISION NOT NULL) AS
SELECT X, pick(X, 5, 9000000000000000000), DATEADD(SECOND, tick + pick(X, 6, 600), TIMESTAMP '2025-07-01 00:00:00'),
    DATEADD(DAY, tick / 86400, DATE '2025-07-01'), pick(person, 7, 9000000000000000000), skewed(page, 8, 3000), skewed(person, 9, 900),
    pick(person, 10, 4000000000) - 2000000000,
    'https://' || CASE WHEN MOD(page, 3) = 0 THEN 'www.' ELSE '' END || 'site' || skewed(page, 8, 3000) || '.example/'
        || @topics[1 + pick(page, 11, 19)] || '/' || @topics[1 + pick(page, 12, 19)] || '/' || page
        || CASE WHEN MOD(page, 4) = 0 THEN '?ref=' || CAST(guid(page, 29) AS VARCHAR) ELSE '.html' END,
    @topics[1 + pick(page, 13, 19)] || ' and ' || @topics[1 + pick(page, 14, 19)] || ' - ' || @topics[1 + pick(page, 15, 19)]
        || ' page ' || page / 3,
    CASE WHEN pick(X, 16, 5) = 0 THEN '' ELSE 'http://' || CASE WHEN MOD(origin, 2) = 0 THEN 'www.' ELSE '' END || 'from'
        || skewed(origin, 17, 20000) || '.example/' || @topics[1 + pick(origin, 18, 19)] || '/' || origin END,
    CASE WHEN pick(X, 19, 7) = 0
        THEN @topics[1 + pick(phrase, 20, 19)] || ' ' || @topics[1 + pick(phrase, 21, 19)] || ' ' || phrase ELSE '' END,
    CASE WHEN MOD(person, 9) = 0 THEN 'model ' || skewed(person, 22, 150) ELSE '' END,
    CASE WHEN pick(X, 23, 90) = 0 THEN 1 + skewed(X, 24, 18) ELSE 0 END, 800 + 16 * skewed(person, 25, 110),
    CASE WHEN pick(X, 26, 12) = 0 THEN 1 ELSE 0 END, skewed(X, 27, 30000), pick(X, 28, 1000000) * 0.001
FROM (SELECT X, X * 2000000 / @visits tick, skewed(X, 1, @visits * 2 / 5) page, skewed(X, 2, @visits * 3 / 10) origin,
    skewed(X, 3, @visits / 4) person, skewed(X, 4, @visits / 11) phrase FROM SYSTEM_RANGE(1, @visits));
SET LAZY_QUERY_EXECUTION FALSE;
