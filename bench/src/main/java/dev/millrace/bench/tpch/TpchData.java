package dev.millrace.bench.tpch;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplier;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.StreamSupport;

/** The rows of one table. Each pass generates the same ones anew, and passes may run at the same time. */
record TpchData(TpchTable<?> table, Iterable<Object[]> rows) {
    private static final int MEGABYTE = 1 << 20;

    /** Largest first. They hold a pool of text, which is garbage once they are. */
    static List<TpchData> at(double scale) {
        Distributions words = Distributions.getDefaultDistributions();
        // The generator's default pool would stay in the heap while the queries run.
        TextPool text = new TextPool(textPoolBytes(scale), words);
        return List.of(
                of(TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text)),
                of(TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text)),
                of(TpchTable.PART_SUPPLIER, withUniqueKeys(new PartSupplierGenerator(scale, 1, 1, text))),
                of(TpchTable.PART, new PartGenerator(scale, 1, 1, words, text)),
                of(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text)),
                of(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text)),
                of(TpchTable.NATION, new NationGenerator(words, text)),
                of(TpchTable.REGION, new RegionGenerator(words, text)));
    }

    /**
     * Comments are cut from a pool of random sentences. The standard 300 MB take longer to write than a small database
     * takes to load, so that gets a small pool: the same grammar, and the same values in all other columns.
     */
    static int textPoolBytes(double scale) {
        return (scale < 0.1 ? 4 : 300) * MEGABYTE;
    }

    String name() {
        return table.getTableName();
    }

    private static <E extends TpchEntity> TpchData of(TpchTable<E> table, Iterable<E> entities) {
        List<TpchColumn<E>> columns = table.getColumns();
        return new TpchData(
                table,
                () -> StreamSupport.stream(entities.spliterator(), false)
                        .map(entity -> values(columns, entity))
                        .iterator());
    }

    private static <E extends TpchEntity> Object[] values(List<TpchColumn<E>> columns, E entity) {
        Object[] values = new Object[columns.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = TpchSchema.value(columns.get(index), entity);
        }
        return values;
    }

    /** With few suppliers, the generator can give a part the same one twice. A part's rows follow each other. */
    private static Iterable<PartSupplier> withUniqueKeys(Iterable<PartSupplier> offers) {
        return () -> {
            Map<Long, Long> lastPartOfSupplier = new HashMap<>();
            return StreamSupport.stream(offers.spliterator(), false)
                    .filter(offer -> !Objects.equals(
                            lastPartOfSupplier.put(offer.getSupplierKey(), offer.getPartKey()), offer.getPartKey()))
                    .iterator();
        };
    }
}
