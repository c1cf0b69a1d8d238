package example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row of the table customer. */
@Entity
public class Customer {
    @Id
    Long id;

    String name;
    String country;

    protected Customer() {}
}
