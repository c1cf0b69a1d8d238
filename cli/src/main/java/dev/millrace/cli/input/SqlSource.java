package dev.millrace.cli.input;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * SQL text and where it came from.
 *
 * @param name of the file or option, for messages
 */
public record SqlSource(String name, String text) {
    /** Java decodes arguments by the locale, and replaces what that lacks. Such text must not be stored or searched for. */
    public static SqlSource ofArgument(String name, String text) throws BadInputException {
        if (text.indexOf('\uFFFD') >= 0) {
            throw new BadInputException(name + " has characters that the locale lacks. Set LC_ALL=C.UTF-8, or use -f.");
        }
        return new SqlSource(name, text);
    }

    /** Reads a UTF-8 file. */
    public static SqlSource ofFile(Path file) throws BadInputException {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + " is a directory; give a file of SQL.");
        }
        if (!Files.isReadable(file)) {
            throw new BadInputException(file + (Files.exists(file) ? " may not be read." : " does not exist."));
        }
        try {
            return ofBytes(file.toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw new BadInputException(file + " cannot be read: " + e.getMessage());
        }
    }

    /** Line ends become line feeds, also inside strings, so that a script means the same on every system. */
    public static SqlSource ofBytes(String name, byte[] bytes) throws BadInputException {
        String text;
        try {
            text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BadInputException(name + " is not UTF-8 text. Save it with the encoding UTF-8.");
        }
        if (text.indexOf('\0') >= 0) {
            throw new BadInputException(name + " has NUL characters, as UTF-16 does. Save it with the encoding UTF-8.");
        }
        return new SqlSource(name, text.replace("\r\n", "\n").replace('\r', '\n'));
    }

    public List<ScriptStatement> statements(Quoting quoting) throws BadInputException {
        return new SqlScript(text, quoting).statements(name);
    }
}
