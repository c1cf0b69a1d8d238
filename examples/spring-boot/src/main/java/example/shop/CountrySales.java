package example.shop;

import java.math.BigDecimal;

/** One line of the report. */
public record CountrySales(String country, long customers, BigDecimal revenue) {}
