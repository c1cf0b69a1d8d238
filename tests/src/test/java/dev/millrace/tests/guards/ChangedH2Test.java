package dev.millrace.tests.guards;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.millrace.driver.h2.H2Library;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import dev.millrace.tests.remote.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.slf4j.LoggerFactory;

/** An H2 whose internals have changed costs speed and one log line. {@code -Dlinkage.sample=1000} tries every member. */
class ChangedH2Test {
    private static final int SAMPLE_OF_EACH_USE = Integer.getInteger("linkage.sample", 2);
    private static final long SEED = Long.getLong("linkage.seed", 1);
    private static final String REPORT =
            "SELECT SUM(a.v) FROM t a JOIN t b ON a.id = b.v GROUP BY MOD(a.v, 3) ORDER BY 1";

    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.millrace");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @BeforeEach
    void listen() {
        log.start();
        logger.addAppender(log);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(log);
    }

    static List<H2Member> sample() throws Exception {
        return sampleOf(H2Member.Use.LINKED, H2Member.Use.OVERRIDDEN, H2Member.Use.REFLECTED);
    }

    static List<H2Member> optionalSample() throws Exception {
        return sampleOf(H2Member.Use.OPTIONAL);
    }

    private static List<H2Member> sampleOf(H2Member.Use... uses) throws Exception {
        Map<H2Member.Use, Set<H2Member>> used = H2Member.usedByDriver();
        List<H2Member> sample = new ArrayList<>();
        for (H2Member.Use use : uses) {
            List<H2Member> shuffled = new ArrayList<>(used.get(use));
            assertTrue(shuffled.size() > (use == H2Member.Use.OPTIONAL ? 3 : 10), shuffled::toString);
            Collections.shuffle(shuffled, new Random(SEED));
            sample.addAll(shuffled.subList(0, Math.min(SAMPLE_OF_EACH_USE, shuffled.size())));
        }
        return sample;
    }

    @Test
    void theWholeCheckWaitsUntilAQueryNeedsTheEngine() throws SQLException {
        String wholeCheck = H2Library.class.getName() + "$WholeDriver";
        FreshDriver driver = new FreshDriver(UnaryOperator.identity());
        try (Connection connection = driver.connect("jdbc:millrace:h2:mem:")) {
            Sql.execute(connection, "CREATE TABLE t (id INT PRIMARY KEY) AS VALUES 1", "SELECT id FROM t WHERE id = 1");
            assertFalse(driver.hasLoaded(wholeCheck));
            Sql.execute(connection, "SELECT /*+ MILLRACE(engine) */ SUM(id) FROM t");
            Routing.last(connection).assertEngine("the sum");
            assertTrue(driver.hasLoaded(wholeCheck));
        }
        assertEquals(List.of(), log.list);
    }

    @ParameterizedTest
    @MethodSource("sample")
    void aRenamedMemberCostsOnlySpeed(H2Member member) throws SQLException {
        FreshDriver driver = new FreshDriver(file -> Renamer.rename(member, file));
        assumeTrue(worksByItself(driver), "H2 cannot rename what it inherits from the JDK");
        assertOnlySpeedIsLost(driver, member.name());
    }

    @ParameterizedTest
    @MethodSource("optionalSample")
    void aFileIsStillReadWithoutAnOptionalMember(H2Member member, @TempDir Path directory) throws SQLException {
        FreshDriver driver = new FreshDriver(file -> Renamer.rename(member, file));
        assumeTrue(worksByItself(driver), "H2 cannot rename what it inherits from the JDK");
        String location = directory.resolve("shop").toString();
        List<String> expected;
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + location)) {
            expected = answers(h2).get(1);
        }
        try (Connection reopened = driver.connect("jdbc:millrace:h2:" + location + ";millrace.mode=engine")) {
            assertEquals(expected, Sql.firstColumn(reopened, REPORT));
            assertNotEquals("INTERNAL_ERROR", Routing.last(reopened).code().toString());
        }
    }

    @Test
    void aNewAbstractMethodCostsOnlySpeed() throws SQLException {
        assertOnlySpeedIsLost(new FreshDriver(ChangedH2Test::withNewMethodOfResults), "addedLater");
    }

    private void assertOnlySpeedIsLost(FreshDriver driver, String cause) throws SQLException {
        List<List<String>> expected;
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
            expected = answers(h2);
        }
        try (TestDatabase remote = SERVER.open(EngineVariant.DEFAULT);
                Connection embedded = driver.connect("jdbc:millrace:h2:mem:");
                Connection client = driver.connect("jdbc:millrace:h2:" + remote.location())) {
            List<Connection> connections = new ArrayList<>(List.of(embedded, client));
            Collections.rotate(connections, cause.length());
            for (Connection connection : connections) {
                assertEquals(expected, answers(connection));
                if (connection.getMetaData().getDriverName().contains("Millrace")) {
                    Routing.last(connection).assertH2(cause, REPORT);
                }
            }
        }
        assertEquals(1, log.list.size(), log.list::toString);
        assertTrue(log.list.get(0).getMessage().contains(cause), log.list::toString);
    }

    private static boolean worksByItself(FreshDriver driver) {
        try (Connection h2 = driver.connect("jdbc:h2:mem:")) {
            answers(h2);
            return true;
        } catch (SQLException | LinkageError e) {
            return false;
        }
    }

    private static List<List<String>> answers(Connection connection) throws SQLException {
        Sql.execute(connection, "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS SELECT X, X FROM SYSTEM_RANGE(1, 300)");
        try (PreparedStatement lookUp = connection.prepareStatement("SELECT v FROM t WHERE id = ?")) {
            lookUp.setInt(1, 7);
            return List.of(
                    Sql.firstColumn(lookUp.executeQuery()),
                    Sql.firstColumn(connection, REPORT),
                    Sql.firstColumn(connection, REPORT.replace("SELECT", "SELECT /*+ MILLRACE(engine) */")));
        }
    }

    private static byte[] withNewMethodOfResults(byte[] file) {
        ClassReader reader = new ClassReader(file);
        if (!reader.getClassName().equals("org/h2/result/ResultInterface")) {
            return file;
        }
        ClassWriter writer = new ClassWriter(0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public void visitEnd() {
                        visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT, "addedLater", "()V", null, null)
                                .visitEnd();
                        super.visitEnd();
                    }
                },
                0);
        return writer.toByteArray();
    }
}
