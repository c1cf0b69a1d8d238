package dev.millrace.bench.app;

import dev.millrace.cli.workload.Workload;
import java.util.List;

/** The workloads of {@code bench app}. The engine is not tuned on the fleet, so that it shows how far gains carry over. */
public final class Applications {
    private Applications() {}

    static Workload named(String name) {
        return name.equals("shop") ? Workload.shop() : Workload.read(Applications.class, name);
    }

    public static List<Workload> all() {
        return List.of(named("shop"), named("visits"), named("fleet"));
    }
}
