package dev.millrace.executor.kernel;

import dev.millrace.executor.kernel.Calendar;
import java.time.LocalDate;
import dev.millrace.executor.kernel.LocalNanos;
import dev.millrace.executor.vector.LongCodec;
import static org.junit.jupiter.api.Assertions.assertEquals;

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
