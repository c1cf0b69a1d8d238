package example.shop;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

interface Customers extends JpaRepository<Customer, Long> {
    @Modifying
    @Query(nativeQuery = true, value = "MERGE INTO customer KEY (id) VALUES (?1, ?2, ?3)")
    void merge(long id, String name, String country);
}
