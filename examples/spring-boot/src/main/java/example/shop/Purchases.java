package example.shop;

import java.time.LocalDate;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Purchases extends JpaRepository<Purchase, Long> {
    @Query("""
            select new example.shop.CountrySales(c.country, count(distinct c.id), sum(p.total))
            from Purchase p join p.customer c
            where p.placed >= ?1
            group by c.country
            order by sum(p.total) desc
            """)
    List<CountrySales> salesByCountry(LocalDate since);
}
