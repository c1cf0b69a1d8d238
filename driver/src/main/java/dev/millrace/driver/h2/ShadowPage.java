package dev.millrace.driver.h2;

import dev.millrace.executor.store.KeyRange;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the identity of one page of a table's B-tree, and of those below it. H2 never changes a published page, so
 * where a later tree has the same page it has the same entries. The shadow is only compared: it keeps no page alive
 * and pins nothing in the file.
 */
final class ShadowPage {
    /** Smaller subtrees are not looked into. That keeps the shadow tiny, at the price of reading such a block whole. */
    private static final int BLOCK_ROWS = 2400;

    private static final ShadowPage[] NO_CHILDREN = {};

    /** Where the page is in the file; 0 if it had not been saved. */
    private final long position;

    private final WeakReference<Page<?, ?>> page;
    /** Child i has the keys from separator i - 1 up to, but without, separator i. */
    private final long[] separators;

    private final ShadowPage[] children;

    private record Match(ShadowPage shadow, KeyRange bounds) {}

    private ShadowPage(Page<Long, ?> page, long[] separators, ShadowPage[] children) {
        this.position = savedPosition(page.getPos());
        this.page = new WeakReference<>(page);
        this.separators = separators;
        this.children = children;
    }

    /**
     * The shadow of a tree, which shares the unchanged subtrees of an earlier one.
     *
     * @param unchanged receives, in order, the key ranges in which both trees have the same entries
     */
    static ShadowPage of(Page<Long, ?> root, @Nullable ShadowPage earlier, List<KeyRange> unchanged) {
        return of(root, KeyRange.ALL, earlier, unchanged);
    }

    private static ShadowPage of(
            Page<Long, ?> page, KeyRange bounds, @Nullable ShadowPage earlier, List<KeyRange> unchanged) {
        Match match = earlier == null ? null : earlier.find(bounds, shadow -> shadow.isOf(page));
        if (match != null) {
            unchanged.add(match.bounds());
            // Once saved, the page object may be dropped, and only its position will identify it.
            boolean savedSince = match.shadow().position == 0 && savedPosition(page.getPos()) != 0;
            return savedSince ? of(page, bounds, null, unchanged) : match.shadow();
        }
        if (page.isLeaf() || page.getTotalCount() <= BLOCK_ROWS) {
            return new ShadowPage(page, new long[0], NO_CHILDREN);
        }
        long[] separators = new long[page.getKeyCount()];
        Arrays.setAll(separators, page::getKey);
        ShadowPage[] children = new ShadowPage[separators.length + 1];
        Arrays.setAll(
                children, index -> ofChild(page, index, childBounds(separators, index, bounds), earlier, unchanged));
        return new ShadowPage(page, separators, children);
    }

    /** Tries the child's position first, which spares reading it from the file. */
    private static ShadowPage ofChild(
            Page<Long, ?> parent, int index, KeyRange bounds, @Nullable ShadowPage earlier, List<KeyRange> unchanged) {
        long saved = savedPosition(parent.getChildPagePos(index));
        Match match = earlier == null || saved == 0 ? null : earlier.find(bounds, shadow -> shadow.position == saved);
        if (match != null) {
            unchanged.add(match.bounds());
            return match.shadow();
        }
        // A concurrent save sets the position and then clears the reference; the read above must not serve again.
        VarHandle.acquireFence();
        return of(parent.getChildPage(index), bounds, earlier, unchanged);
    }

    /** Looks along the path to the range's first key. Both trees have only that page's keys where its bounds overlap. */
    private @Nullable Match find(KeyRange wanted, Predicate<ShadowPage> test) {
        ShadowPage shadow = this;
        KeyRange bounds = KeyRange.ALL;
        while (!test.test(shadow)) {
            if (shadow.children.length == 0) {
                return null;
            }
            int found = Arrays.binarySearch(shadow.separators, wanted.from());
            int child = found >= 0 ? found + 1 : -found - 1;
            bounds = childBounds(shadow.separators, child, bounds);
            shadow = shadow.children[child];
        }
        return new Match(
                shadow, new KeyRange(Math.max(bounds.from(), wanted.from()), Math.min(bounds.to(), wanted.to())));
    }

    private boolean isOf(Page<?, ?> other) {
        Page<?, ?> own = page.get();
        long saved = own == null ? position : savedPosition(own.getPos());
        return own == other || (saved != 0 && saved == other.getPos());
    }

    private static KeyRange childBounds(long[] separators, int child, KeyRange parent) {
        return new KeyRange(
                child == 0 ? parent.from() : separators[child - 1],
                child == separators.length ? parent.to() : separators[child] - 1);
    }

    private static long savedPosition(long position) {
        return DataUtils.isPageSaved(position) ? position : 0;
    }
}
