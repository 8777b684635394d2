// Fits tables and formulas to the column, says where they scroll, and lets figures be enlarged.
(() => {
    const SMALLEST_FIT = 0.85;
    const LABEL_SHARE = 0.72; // the most of a table's box that its row labels may cover
    const PHONE_FIGURE = 720; // pixels, at which a figure's labels are as large as small print
    const PHONE = matchMedia("(max-width: 600px)");

    const isWide = box => box.scrollWidth > box.clientWidth + 1;

    function shrink(content, box) {
        for (let fit = 0.95; fit > SMALLEST_FIT - 0.01 && isWide(box); fit -= 0.05) {
            content.style.setProperty("--fit", fit);
        }
    }

    // A phone shows no scroll bar, so a wide box would look as if it were cut off.
    function sayIfItScrolls(box) {
        let hint = box.previousElementSibling;
        if (!hint?.classList.contains("scroll-hint")) {
            hint = document.createElement("p");
            hint.className = "scroll-hint";
            hint.textContent = "Scroll sideways for the rest →";
            box.before(hint);
        }
        hint.hidden = !isWide(box);
    }

    // A row's labels are its headings. Where it has none, or only a number, its first cell is one.
    function labelsOf(row) {
        const headings = [...row.querySelectorAll("th")];
        const named = headings.some(cell => !/^\d*$/.test(cell.textContent.trim()));
        return named ? headings : [...row.cells].slice(0, headings.length + 1);
    }

    function pinLabels(table, box) {
        const firstRow = table.tBodies[0]?.rows[0];
        const labels = firstRow ? labelsOf(firstRow) : [];
        if (!labels.length) return;
        const last = labels.at(-1);
        const end = last.offsetLeft + last.offsetWidth;
        // If they cannot all stay, the innermost do.
        const first = labels.find(cell => end - cell.offsetLeft <= LABEL_SHARE * box.clientWidth);
        if (!first) return;
        const start = first.offsetLeft;
        const cells = [...table.querySelectorAll("th, td")];
        const places = cells.map(cell => [cell, cell.offsetLeft, cell.offsetWidth]);
        for (const [cell, left, width] of places) {
            if (left >= start && left + width <= end + 1) {
                cell.classList.add("row-label");
                cell.style.left = `${left - start}px`;
            }
        }
    }

    function arrange(table, box) {
        table.style.removeProperty("--fit");
        table.querySelectorAll(".row-label").forEach(cell => cell.classList.remove("row-label"));
        if (!PHONE.matches) shrink(table, box);
        if (isWide(box)) pinLabels(table, box);
        sayIfItScrolls(box);
    }

    function watch(box, update) {
        const again = () => requestAnimationFrame(update);
        // The box also changes when a folded cell opens, and when a formula in it is typeset.
        new ResizeObserver(again).observe(box);
        window.MathJax?.startup?.promise?.then(again);
    }

    function watchFormula(box) {
        watch(box, () => {
            box.style.removeProperty("--fit");
            shrink(box, box);
            sayIfItScrolls(box);
        });
    }

    function watchTable(table) {
        const box = table.closest(".output.text_html, .pst-scrollable-table-container");
        if (!box || table.closest(".isolingua-table")) return; // book.css sees to the lexicon
        watch(box, () => arrange(table, box));
    }

    function enlarge(image) {
        const dialog = document.createElement("dialog");
        dialog.className = "enlarged";
        dialog.ariaLabel = "Enlarged figure";
        const close = document.createElement("button");
        close.textContent = "Close";
        const copy = new Image(Math.max(PHONE_FIGURE, 1.4 * image.width));
        copy.src = image.src;
        copy.alt = image.alt;
        dialog.append(close, copy);
        dialog.addEventListener("click", () => dialog.close());
        dialog.addEventListener("close", () => dialog.remove());
        document.body.append(dialog);
        dialog.showModal();
    }

    function offerToEnlarge(image) {
        if (image.closest("a")) return;
        image.classList.add("enlargeable");
        image.tabIndex = 0;
        image.title = "Enlarge";
        image.addEventListener("click", () => enlarge(image));
        image.addEventListener("keydown", event => {
            if (event.key !== "Enter") return;
            event.preventDefault(); // or the same key would press the button that closes it
            enlarge(image);
        });
    }

    addEventListener("DOMContentLoaded", () => {
        document.querySelectorAll("article table").forEach(watchTable);
        document.querySelectorAll("article div.math").forEach(watchFormula);
        document.querySelectorAll("article :is(.cell_output, figure) img").forEach(offerToEnlarge);
    });
})();
