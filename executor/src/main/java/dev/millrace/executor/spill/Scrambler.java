package dev.millrace.executor.spill;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the blocks of one file with AES in counter mode, under a random key that never leaves the heap. Every file
 * is encrypted: a client cannot tell whether a server's database is, and an in-memory one is expected to stay off disk.
 */
final class Scrambler {
    private static final int KEY_BYTES = 32;
    private static final int COUNTER_BYTES = 16;
    /** The processor's AES instructions are used only once the cipher's method has been called often. */
    private static final int BYTES_PER_CALL = 1024;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKeySpec key;

    Scrambler() {
        byte[] secret = new byte[KEY_BYTES];
        RANDOM.nextBytes(secret);
        key = new SecretKeySpec(secret, "AES");
    }

    /** Encrypts a block in place, or decrypts it. No two blocks have one position, so no counter value is used twice. */
    void apply(long position, byte[] bytes, int length) throws IOException {
        try {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    key,
                    new IvParameterSpec(
                            ByteBuffer.allocate(COUNTER_BYTES).putLong(position).array()));
            int read = 0;
            int written = 0;
            for (; length - read > BYTES_PER_CALL; read += BYTES_PER_CALL) {
                written += cipher.update(bytes, read, BYTES_PER_CALL, bytes, written);
            }
            cipher.doFinal(bytes, read, length - read, bytes, written);
        } catch (GeneralSecurityException e) {
            throw new IOException("AES is not available", e);
        }
    }
}
