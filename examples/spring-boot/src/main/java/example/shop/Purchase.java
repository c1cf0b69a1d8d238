package example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.math.BigDecimal;
import java.time.LocalDate;

/** A row of the table purchase. */
@Entity
public class Purchase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    @ManyToOne(fetch = FetchType.LAZY)
    Customer customer;

    LocalDate placed;
    BigDecimal total;

    protected Purchase() {}

    Purchase(Customer customer, LocalDate placed, BigDecimal total) {
        this.customer = customer;
        this.placed = placed;
        this.total = total;
    }
}
