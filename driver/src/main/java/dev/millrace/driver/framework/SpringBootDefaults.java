package dev.millrace.driver.framework;

import dev.millrace.Driver;
import dev.millrace.H2UrlDriver;
import dev.millrace.driver.config.ConnectionRequest;
import java.util.Set;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Gives Millrace the defaults that Spring Boot gives H2: the driver class, and the user of an in-memory database.
 *
 * <p>It completes the beans that Boot has bound properties to, rather than the properties, so it holds wherever a URL
 * came from and for any number of data sources. Boot 4 moved these classes, so they are known by their simple names.
 */
final class SpringBootDefaults implements BeanPostProcessor {
    private static final String BOOT = "org.springframework.boot.";
    private static final String H2_DRIVER = "org.h2.Driver";
    private static final String DRIVER_PROPERTY = "driverClassName";
    private static final Set<String> OUR_DRIVERS = Set.of(Driver.class.getName(), H2UrlDriver.class.getName());

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (isOfBoot(bean, "DataSourceProperties")) {
            completeDriver(properties(bean));
            completeLogin(properties(bean));
        } else if (isOfBoot(bean, "FlywayProperties") || isOfBoot(bean, "LiquibaseProperties")) {
            completeDriver(properties(bean));
        } else if (isOf(bean, "com.zaxxer.hikari.", "HikariConfig")) {
            // A pool without a driver class finds it by itself, and may have started already.
            replaceH2Driver(properties(bean), "jdbcUrl");
        }
        return bean;
    }

    static boolean isOfBoot(Object bean, String simpleName) {
        return isOf(bean, BOOT, simpleName);
    }

    /** Whether completed DataSourceProperties name an in-memory database in this JVM. Without a URL, Boot makes one up. */
    static boolean isInMemoryThroughMillrace(Object dataSourceProperties) {
        BeanWrapper bean = properties(dataSourceProperties);
        String url = ConnectionRequest.millraceUrl(text(bean, "url"));
        return OUR_DRIVERS.contains(text(bean, DRIVER_PROPERTY))
                && (url.isEmpty() || url.startsWith(ConnectionRequest.SCHEME + "h2:mem:"));
    }

    private static void completeDriver(BeanWrapper bean) {
        if (hasMillraceUrl(bean, "url") && text(bean, DRIVER_PROPERTY).isEmpty()) {
            bean.setPropertyValue(DRIVER_PROPERTY, Driver.class.getName());
        }
        replaceH2Driver(bean, "url");
    }

    /** Many applications name H2's driver, which could only refuse the URL. */
    private static void replaceH2Driver(BeanWrapper bean, String urlProperty) {
        if (hasMillraceUrl(bean, urlProperty) && text(bean, DRIVER_PROPERTY).equals(H2_DRIVER)) {
            bean.setPropertyValue(DRIVER_PROPERTY, Driver.class.getName());
        }
    }

    /** Otherwise the database would belong to the empty name, and a login as sa would fail. */
    private static void completeLogin(BeanWrapper bean) {
        if (OUR_DRIVERS.contains(text(bean, DRIVER_PROPERTY))
                && text(bean, "url").contains(":h2:mem")
                && text(bean, "username").isEmpty()) {
            bean.setPropertyValue("username", "sa");
        }
    }

    private static boolean hasMillraceUrl(BeanWrapper bean, String property) {
        return text(bean, property).startsWith(ConnectionRequest.SCHEME);
    }

    private static boolean isOf(Object bean, String packagePrefix, String simpleName) {
        for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
            String name = type.getName();
            if (name.startsWith(packagePrefix)
                    && (name.endsWith("." + simpleName) || name.endsWith("$" + simpleName))) {
                return true;
            }
        }
        return false;
    }

    private static BeanWrapper properties(Object bean) {
        return PropertyAccessorFactory.forBeanPropertyAccess(bean);
    }

    /** Empty if the property is unset or blank, or if this version of Boot lacks it. */
    private static String text(BeanWrapper bean, String property) {
        return bean.isReadableProperty(property) && bean.getPropertyValue(property) instanceof String value
                ? value.strip()
                : "";
    }
}
