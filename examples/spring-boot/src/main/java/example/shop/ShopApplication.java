package example.shop;

import java.math.BigDecimal;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Records a sale and prints a report. */
@SpringBootApplication
public class ShopApplication {
    public static void main(String[] arguments) {
        try (ConfigurableApplicationContext context = SpringApplication.run(ShopApplication.class, arguments)) {
            context.getBean(Shop.class).sellAndReport(new BigDecimal("19.90")).forEach(System.out::println);
        }
    }

    /** Spring subclasses this class. */
    protected ShopApplication() {}
}
