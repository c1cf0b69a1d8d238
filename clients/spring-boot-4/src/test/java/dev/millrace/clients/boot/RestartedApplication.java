package dev.millrace.clients.boot;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.devtools.restart.Restarter;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Creates a table, has DevTools restart it, and creates the table again. */
final class RestartedApplication {
    static final String DONE = "The second start found an empty database";

    /** A field would not outlive the restart, which loads this class anew. */
    private static final String RESTARTED = "restarted";

    private RestartedApplication() {}

    public static void main(String[] arguments) {
        ConfigurableApplicationContext context = SpringApplication.run(BootDefaultsIT.WithoutJpa.class, arguments);
        try {
            context.getBean(JdbcTemplate.class).execute("CREATE TABLE item (id INT)");
        } catch (RuntimeException e) {
            e.printStackTrace();
            System.exit(1);
        }
        if (System.setProperty(RESTARTED, "yes") == null) {
            Restarter.getInstance().restart();
        } else {
            System.out.println(DONE);
            System.exit(0);
        }
    }
}
