package dev.millrace.clients.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import example.shop.CountrySales;
import example.shop.Shop;
import example.shop.ShopApplication;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** The application under examples, with the properties that it ships with. */
class ShopIT {
    private static final BigDecimal TOTAL = new BigDecimal("19.90");
    private static final String NO_LIQUIBASE = "--spring.liquibase.enabled=false";

    @Test
    void reportRunsInTheEngineAndSeesItsOwnTransaction() {
        List<CountrySales> expected;
        try (ConfigurableApplicationContext plain = SpringApplication.run(
                ShopApplication.class, NO_LIQUIBASE, "--spring.datasource.url=jdbc:h2:mem:plain")) {
            expected = plain.getBean(Shop.class).sellAndReport(TOTAL);
        }
        assertTrue(expected.contains(new CountrySales("NZ", 1, TOTAL)));

        try (ConfigurableApplicationContext context = SpringApplication.run(ShopApplication.class, NO_LIQUIBASE)) {
            context.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                assertEquals(expected, context.getBean(Shop.class).sellAndReport(TOTAL));
                Map<String, Object> last = context.getBean(JdbcTemplate.class).queryForMap("SHOW MILLRACE LAST QUERY");
                assertEquals("engine", last.get("ROUTE"), last.toString());
            });
        }
    }

    /** Spring Data would parse the example's MERGE with it, and refuse to start. */
    @Test
    void driverBringsNoJSqlParser() {
        assertThrows(ClassNotFoundException.class, () -> Class.forName("net.sf.jsqlparser.parser.CCJSqlParser"));
    }
}
