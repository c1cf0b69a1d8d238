package dev.millrace.cli.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, as found on the PATH. Without it the tests are skipped, unless -Dprograms.required=true. */
final class Browser implements AutoCloseable {
    /** Warns that it has no DevTools bindings, which are not used. Held, as the level goes with the logger. */
    private static final java.util.logging.Logger SELENIUM = java.util.logging.Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    Browser() {
        SELENIUM.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1400,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // With both paths given, Selenium downloads nothing.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(20));
    }

    void open(Path page) {
        driver.get(page.toUri().toString());
        driver.findElement(By.tagName("main"));
    }

    /** The elements that can be seen. */
    @SuppressWarnings("unchecked")
    List<WebElement> all(String selector) {
        return (List<WebElement>) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility())", selector);
    }

    WebElement one(String selector) {
        List<WebElement> found = all(selector);
        assertEquals(1, found.size(), selector);
        return found.get(0);
    }

    String text() {
        return (String) evaluate("return document.body.innerText");
    }

    Object evaluate(String script) {
        return driver.executeScript(script);
    }

    /** A script's error, and anything that the page's policy blocks, is logged. */
    void assertQuietAndSelfContained() {
        assertEquals(
                List.of(),
                driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                        .map(LogEntry::getMessage)
                        .toList());
        assertFalse(text().matches("(?s).*\\b(NaN|undefined|false|null)\\b.*"), text());
        assertEquals(0L, evaluate("return performance.getEntriesByType('resource').length"));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
        assumeTrue(found.isPresent() || Boolean.getBoolean("programs.required"), program + " is not on the PATH");
        return found.orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
    }
}
