package dev.millrace.bench.report;

import java.util.Locale;

/** Writes the few shapes that a chart needs. Their looks come from classes in the style sheet. */
final class Svg {
    private final StringBuilder body = new StringBuilder();

    void rectangle(String style, double left, double top, double width, double height) {
        add("<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f' rx='2'/>", style, left, top, width, height);
    }

    void line(String style, double fromX, double fromY, double toX, double toY) {
        add("<path class='%s' d='M%.1f %.1fL%.1f %.1f'/>", style, fromX, fromY, toX, toY);
    }

    /** @param outline a path in relative steps, which starts at the given point */
    void shape(String style, double x, double y, String outline) {
        add("<path class='%s' d='M%.1f %.1f%s'/>", style, x, y, outline);
    }

    /** Centred on {@code y}. */
    void text(String style, double x, double y, String text) {
        add("<text class='%s' x='%.1f' y='%.1f'>%s</text>", style, x, y + 4, escaped(text));
    }

    String document(int width, int height, String title, String styleSheet) {
        return String.format(
                        Locale.ROOT,
                        "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%d' height='%d' viewBox='0 0 %1$d %2$d'>",
                        width,
                        height)
                + "\n<title>" + escaped(title) + "</title>\n<style>\n" + styleSheet + "</style>\n"
                + "<rect class='paper' width='100%' height='100%' rx='8'/>\n" + body + "</svg>\n";
    }

    private void add(String element, Object... values) {
        body.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
