package dev.millrace.bench.load;

import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queries of a {@link WebShop} that are quick in H2, or only look so. Each call has new values, or follows a write. */
public enum QuickQuery {
    LARGEST_OF_AN_HOUR((shop, call) -> Call.of(
                    "SELECT id, total FROM purchase WHERE placed_at BETWEEN ? AND ? ORDER BY total DESC",
                    shop.moment(call),
                    shop.moment(call).plusHours(1))
            .limited("LIMIT 10")
            .sortedBy("total")),
    POLLING_UNDER_WRITES((shop, call) -> Call.of("SELECT id, total FROM purchase WHERE account_id = 41 ORDER BY total")
            .limited("LIMIT 5")
            .sortedBy("total")
            .after("UPDATE purchase SET address = 'moved " + call + "' WHERE id = " + key(call, shop.purchases()))),
    COUNT_OF_A_WEEK((shop, call) -> Call.of(
            "SELECT COUNT(id) FROM purchase WHERE placed_at BETWEEN ? AND ? AND total > 20",
            shop.moment(call),
            shop.moment(call).plusWeeks(1))),
    DISTINCT_BY_INDEX((shop, call) -> Call.of("SELECT DISTINCT category_id FROM product")
            .sortedBy("category_id")
            .after("UPDATE product SET weight = weight + 1 WHERE id = " + key(call, shop.products()))),
    ACCOUNTS_WITHOUT_ORDERS((shop, call) -> Call.of("""
            SELECT a.id, a.last_name FROM account a WHERE a.id BETWEEN ? AND ?
            AND NOT EXISTS (SELECT 1 FROM purchase p WHERE p.account_id = a.id AND p.channel = 'phone')
            ORDER BY a.last_name""", key(call, shop.accounts()), key(call, shop.accounts()) + 600)
            .limited("FETCH FIRST 20 ROWS ONLY")
            .sortedBy("last_name")),
    ACCOUNTS_BY_MAIL_PREFIX((shop, call) -> Call.of(
                    "SELECT id, email, created_at FROM account WHERE email LIKE ? ORDER BY created_at",
                    "user." + (10 + call) + "%")
            .limited("LIMIT 10")
            .sortedBy("created_at")),
    SUBQUERY_BEHIND_CASE((shop, call) -> Call.of("""
            SELECT SUM(CASE WHEN MOD(r.id, 20000) = ?
                THEN (SELECT AVG(x.stars) FROM review x WHERE x.product_id = r.product_id AND x.id < r.id)
                ELSE r.stars END) FROM review r""", 100 + call)),
    SUBQUERY_BEHIND_COALESCE((shop, call) -> Call.of("""
            SELECT SUM(COALESCE(r.stars, (SELECT MAX(x.stars) FROM review x WHERE x.id < r.id AND x.id >= ?)))
            FROM review r""", call)),
    SUBQUERY_BEHIND_OR((shop, call) -> Call.of("""
            SELECT COUNT(*) FROM product d
            WHERE MOD(d.id, 5000) <> ? OR d.price > (SELECT AVG(x.price) FROM product x WHERE x.weight < d.weight)""", call)),
    FIRST_MATCHES_OF_A_JOIN((shop, call) -> Call.of(
                    "SELECT l.id, d.name FROM purchase_line l JOIN product d ON d.id = l.product_id WHERE l.quantity >= ?",
                    1 + call % 5)
            .limited("LIMIT 100")),
    NEWEST_PAGE_WITH_DETAILS((shop, call) ->
            Call.of("""
            SELECT p.id, a.email, (SELECT SUM(quantity) FROM purchase_line l WHERE l.purchase_id = p.id)
            FROM purchase p JOIN account a ON a.id = p.account_id ORDER BY p.id DESC""", 20 * (call % 10)).limited("LIMIT 20 OFFSET ?").sortedBy("id")),
    LINES_OF_A_DAY(
            (shop, call) -> Call.of("""
            SELECT p.channel, SUM(l.quantity) FROM purchase p JOIN purchase_line l ON l.purchase_id = p.id
            WHERE p.placed_at >= ? AND p.placed_at < ? GROUP BY p.channel""", shop.moment(call), shop.moment(call).plusDays(1))
                    .after("UPDATE purchase_line SET discount = 0.1 WHERE id = " + key(call, shop.purchases()))),
    LONG_IN_LIST((shop, call) -> Call.of("SELECT SUM(price) FROM product WHERE category_id IN ("
            + list(20_000, item -> Integer.toString(3 * item + call)) + ")")),
    MANY_SCALAR_SUBQUERIES((shop, call) -> Call.of("SELECT "
            + list(
                    190,
                    item -> "(SELECT SUM(price) FROM product WHERE id BETWEEN " + (item + call) + " AND "
                            + (item + call + 30) + ")"))),
    LAZY_FIRST_ROWS(
            Setting.LAZY,
            (shop, call) -> Call.of(
                    "SELECT x.id, y.id other FROM purchase_line x JOIN purchase_line y ON y.product_id = x.product_id WHERE x.quantity >= ?",
                    1 + call % 5)),
    SHORT_LIVED_DATABASES(
            Setting.NEW_DATABASE,
            (shop, call) -> Call.of("SELECT a.g, COUNT(*) FROM a JOIN b ON a.g = b.g GROUP BY a.g"));

    private final Setting setting;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final BiFunction<WebShop, Integer, Call> calls;

    /** Where and how the query runs. */
    enum Setting {
        SHOP,
        /** Under LAZY_QUERY_EXECUTION, with a client that reads only the first rows. */
        LAZY,
        /** Each call has a new database with two tiny tables, as in a suite of tests. */
        NEW_DATABASE
    }

    QuickQuery(BiFunction<WebShop, Integer, Call> calls) {
        this(Setting.SHOP, calls);
    }

    QuickQuery(Setting setting, BiFunction<WebShop, Integer, Call> calls) {
        this.setting = setting;
        this.calls = calls;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Setting setting() {
        return setting;
    }

    /** @param number from 0 */
    Call call(WebShop shop, int number) {
        return calls.apply(shop, number);
    }

    /** One of so many keys, scattered over the table. */
    private static int key(int call, int rows) {
        return 1 + Math.floorMod(call * 1_000_003L, rows);
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }
}
