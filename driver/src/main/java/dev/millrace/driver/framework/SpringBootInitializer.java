package dev.millrace.driver.framework;

import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Installs the hooks for Spring Boot. Unlike Boot's own extension points, this one has the same name in Boot 3 and 4. */
public final class SpringBootInitializer implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    /** For {@code META-INF/spring.factories}. */
    public SpringBootInitializer() {}

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        context.getBeanFactory().addBeanPostProcessor(new SpringBootDefaults());
        context.getBeanFactory().addBeanPostProcessor(new DevToolsShutdown(context.getBeanFactory()));
    }
}
