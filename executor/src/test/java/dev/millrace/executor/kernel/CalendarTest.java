package dev.millrace.executor.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.executor.vector.LongCodec;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class CalendarTest {
    @Test
    void everyDayThatALongOfNanosecondsHolds() {
        long last = Long.MAX_VALUE / LongCodec.NANOS_PER_DAY;
        for (long day = -last; day <= last; day++) {
            long date = LongCodec.fromDate(LocalDate.ofEpochDay(day));
            assertEquals(date, Calendar.date(day));
            assertEquals(day, Calendar.epochDay(date));
            assertEquals(Calendar.months(date), Calendar.monthsOfDay(day));
            assertEquals(day, LocalNanos.epochDay(day * LongCodec.NANOS_PER_DAY));
            assertEquals(day - 1, LocalNanos.epochDay(day * LongCodec.NANOS_PER_DAY - 1));
        }
    }
}
