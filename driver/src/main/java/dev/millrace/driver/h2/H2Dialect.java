package dev.millrace.driver.h2;

import dev.millrace.planner.syntax.Dialect;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.h2.command.ParserBase;
import org.h2.engine.Database;
import org.h2.engine.DbSettings;
import org.h2.engine.SessionLocal;
import org.h2.value.CompareMode;

/** Reads the mode and the settings that decide what a query means. */
public final class H2Dialect {
    private static final Map<String, Dialect.Flavor> FLAVORS = Map.of(
            "REGULAR", Dialect.Flavor.REGULAR, "PostgreSQL", Dialect.Flavor.POSTGRESQL, "MySQL", Dialect.Flavor.MYSQL);

    private H2Dialect() {}

    /** The dialect of a session for which {@link #unsupportedSetting} finds nothing. */
    public static Dialect of(SessionLocal session) {
        Database database = session.getDatabase();
        DbSettings settings = database.getSettings();
        BitSet nonKeywords = session.getNonKeywords();
        return new Dialect(
                FLAVORS.getOrDefault(database.getMode().getName(), Dialect.Flavor.REGULAR),
                nameCase(settings),
                settings.caseInsensitiveIdentifiers,
                Dialect.NullOrder.valueOf(database.getDefaultNullOrdering().name()),
                nonKeywords == null
                        ? Set.of()
                        : Set.of(ParserBase.formatNonKeywords(nonKeywords).split(",", -1)));
    }

    /** The first setting in force under which the binder would misread a query, if there is one. */
    public static Optional<String> unsupportedSetting(SessionLocal session) {
        Database database = session.getDatabase();
        String mode = database.getMode().getName();
        Map<String, Boolean> inForce = new LinkedHashMap<>();
        inForce.put("MODE=" + mode, !FLAVORS.containsKey(mode));
        inForce.put("COLLATION", !database.getCompareMode().getName().equals(CompareMode.OFF));
        inForce.put("DEFAULT_ESCAPE", !database.getSettings().defaultEscape.equals("\\"));
        inForce.put("BUILTIN_ALIAS_OVERRIDE", database.isAllowBuiltinAliasOverride());
        inForce.put("QUIRKS_MODE", session.isQuirksMode());
        return inForce.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> H2Settings.unfollowedIn(database));
    }

    private static Dialect.NameCase nameCase(DbSettings settings) {
        if (settings.databaseToUpper) {
            return Dialect.NameCase.UPPER;
        }
        return settings.databaseToLower ? Dialect.NameCase.LOWER : Dialect.NameCase.AS_WRITTEN;
    }
}
