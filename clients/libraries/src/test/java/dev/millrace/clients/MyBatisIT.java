package dev.millrace.clients;

import dev.millrace.MillraceDataSource;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.mapping.VendorDatabaseIdProvider;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MyBatis with its own pool, which always needs a driver class. */
class MyBatisIT {
    record Line(String country, long customers, BigDecimal revenue) {}

    interface Sales {
        @Insert("INSERT INTO customer VALUES (#{id}, 'NZ')")
        void addCustomer(@Param("id") int id);

        @Insert("INSERT INTO purchase VALUES (DEFAULT, #{id}, #{placed}, #{total})")
        void sell(@Param("id") int id, @Param("placed") LocalDate placed, @Param("total") BigDecimal total);

        @Select(databaseId = "H2", value = """
                <script>
                SELECT c.country, COUNT(DISTINCT c.id) AS customers, SUM(p.total) AS revenue
                FROM purchase p JOIN customer c ON c.id = p.customer_id
                <where>
                  <if test="since != null">AND p.placed &gt;= #{since}</if>
                  AND c.country NOT IN
                  <foreach collection="excluded" item="country" open="(" separator="," close=")">#{country}</foreach>
                </where>
                GROUP BY c.country ORDER BY revenue DESC
                </script>
                """)
        List<Line> report(@Param("since") LocalDate since, @Param("excluded") List<String> excluded);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void reportRunsInTheEngineInsideATransactionThatHasWritten(boolean wrapsPool) throws SQLException {
        String url = Shop.newUrl();
        PooledDataSource pool = wrapsPool
                ? new PooledDataSource("org.h2.Driver", url.replace("millrace:", ""), "", "")
                : new PooledDataSource("dev.millrace.Driver", url, "", "");
        Configuration configuration = new Configuration(
                new Environment("test", new JdbcTransactionFactory(), wrapsPool ? new MillraceDataSource(pool) : pool));
        configuration.setDatabaseId(new VendorDatabaseIdProvider().getDatabaseId(pool));
        configuration.addMapper(Sales.class);
        Shop.create(url).close();
        try (SqlSession session =
                new SqlSessionFactoryBuilder().build(configuration).openSession()) {
            Sales sales = session.getMapper(Sales.class);
            sales.addCustomer(Shop.NEW_CUSTOMER);
            sales.sell(Shop.NEW_CUSTOMER, Shop.SINCE, Shop.NEW_TOTAL);
            List<String> report = sales.report(Shop.SINCE, List.of("AQ", "BV")).stream()
                    .map(line -> line.country() + " " + line.customers() + " " + line.revenue())
                    .toList();
            Shop.assertReport(report, session.getConnection());
        } finally {
            pool.forceCloseAll();
        }
    }
}
