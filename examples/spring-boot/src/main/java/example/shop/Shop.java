package example.shop;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Writes and reports in one transaction. */
@Service
public class Shop {
    private static final long NEW_CUSTOMER = 1000;
    private static final LocalDate START_OF_YEAR = LocalDate.of(2025, 1, 1);

    private final Customers customers;
    private final Purchases purchases;

    Shop(Customers customers, Purchases purchases) {
        this.customers = customers;
        this.purchases = purchases;
    }

    /** The report includes the sale, which is not yet committed when it runs. */
    @Transactional
    public List<CountrySales> sellAndReport(BigDecimal total) {
        customers.merge(NEW_CUSTOMER, "New customer", "NZ");
        purchases.save(new Purchase(customers.getReferenceById(NEW_CUSTOMER), START_OF_YEAR, total));
        return purchases.salesByCountry(START_OF_YEAR);
    }
}
