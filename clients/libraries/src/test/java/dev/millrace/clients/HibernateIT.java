package dev.millrace.clients;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

/** Hibernate, given only the URL. */
class HibernateIT {
    @Entity(name = "Customer")
    static class Customer {
        @Id
        int id = Shop.NEW_CUSTOMER;

        String country = "NZ";
    }

    @Entity(name = "Purchase")
    static class Purchase {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        @ManyToOne
        Customer customer;

        LocalDate placed = Shop.SINCE;
        BigDecimal total = Shop.NEW_TOTAL;
    }

    @Test
    void reportRunsInTheEngineInsideATransactionThatHasWritten() throws SQLException {
        String url = Shop.newUrl();
        try (Connection owner = Shop.create(url);
                SessionFactory factory = new Configuration()
                        .addAnnotatedClass(Customer.class)
                        .addAnnotatedClass(Purchase.class)
                        .setProperty("jakarta.persistence.jdbc.url", url)
                        .setProperty("hibernate.hbm2ddl.auto", "validate")
                        .buildSessionFactory()) {
            factory.inTransaction(session -> {
                Purchase purchase = new Purchase();
                purchase.customer = new Customer();
                session.persist(purchase.customer);
                session.persist(purchase);
                assertEquals(30001, purchase.id);
                List<String> report = report(session);
                session.doWork(connection -> Shop.assertReport(report, connection));
            });
            assertEquals(List.of("30001"), Shop.lines(owner, "SELECT COUNT(*) FROM purchase"));
        }
    }

    private static List<String> report(Session session) {
        return session.createSelectionQuery("""
                        select c.country, count(distinct c.id), sum(p.total) as revenue
                        from Purchase p join p.customer c
                        where p.placed >= :since
                        group by c.country
                        order by revenue desc
                        """, Object[].class)
                .setParameter("since", Shop.SINCE)
                .setMaxResults(10)
                .getResultStream()
                .map(row -> row[0] + " " + row[1] + " " + row[2])
                .toList();
    }
}
