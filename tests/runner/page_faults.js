// What is wrong with the page at this width: for each kind of fault, the places that have it.
async () => {
    const all = selector => [...document.querySelectorAll(selector)];
    const frame = () => new Promise(requestAnimationFrame);
    const names = elements => elements.map(element => element.textContent.trim().slice(0, 60));
    const isWide = box => box.scrollWidth > box.clientWidth + 1;
    const passes = (right, edge) => Math.round(right - edge) > 1; // in whole pixels, as scrollWidth is

    if (window.MathJax?.startup) await MathJax.startup.promise;
    all("article details").forEach(details => details.open = true);
    await document.fonts.ready;
    for (let turn = 0; turn < 3; turn++) await frame();

    function boxOf(element) {
        let box = element.parentElement;
        while (box.localName !== "article" && getComputedStyle(box).overflowX === "visible") {
            box = box.parentElement;
        }
        return box;
    }

    function hidesColumns(table) {
        const edge = boxOf(table).getBoundingClientRect().right;
        return isWide(table) || passes(table.getBoundingClientRect().right, edge);
    }

    function losesLabels(table) {
        const box = boxOf(table);
        const cells = [...table.tBodies[0].rows[0].cells];
        const place = cell => cell.getBoundingClientRect().left - box.getBoundingClientRect().left;
        const before = cells.map(place);
        box.scrollLeft = box.scrollWidth;
        const moved = box.scrollLeft;
        const held = cells.some((cell, n) => place(cell) >= -1 && before[n] - place(cell) < moved - 1);
        box.scrollLeft = 0;
        return !held;
    }

    function isClipped(formula) {
        const signs = [...formula.querySelectorAll("mjx-math mjx-c")];
        const top = Math.min(...signs.map(sign => sign.getBoundingClientRect().top));
        const box = formula.querySelector("mjx-container")?.getBoundingClientRect();
        return signs.length && top < box.top + 2; // the ink of a sign reaches beyond its box
    }

    function lacksHint(box) {
        const hint = box.previousElementSibling;
        const scrolls = ["auto", "scroll"].includes(getComputedStyle(box).overflowX);
        return !scrolls || !hint?.matches(".scroll-hint") || !hint.checkVisibility();
    }

    function overflows(formula) {
        const right = formula.querySelector("mjx-math")?.getBoundingClientRect().right;
        return isWide(formula) || passes(right, formula.getBoundingClientRect().right);
    }

    function textWithout(selector) {
        const article = document.querySelector("article").cloneNode(true);
        article.querySelectorAll(`script, style, code, sup, .math, .sig, ${selector}`)
            .forEach(element => element.replaceWith(" "));
        article.querySelectorAll("th, td").forEach(cell => cell.after("\n"));
        return article.textContent;
    }

    const wideTables = all("article table").filter(hidesColumns);
    const isPhone = innerWidth < 600;
    const prose = textWithout("pre, .cell");
    const proseAndOutputs = textWithout(".cell_input, :not(.output) > .highlight > pre");
    return {
        "raw mathematics": names(all(".math").filter(math => !math.querySelector("mjx-container"))),
        "faulty mathematics": names(all("mjx-merror")),
        "clipped mathematics": names(all("div.math").filter(isClipped)),
        "missing images": all("img").filter(image => !image.naturalWidth).map(image => image.src),
        "stray markup": prose.match(/.{0,20}(\$|\*\*|<span|\]\(|:::).{0,20}/g) ?? [],
        "raw marks": proseAndOutputs.match(/.{0,20}(DE?\^|\bD[tm]\b|\{(glue|doc|cite)|git\+URL).{0,20}/g) ?? [],
        "cut code": names(all("article pre").filter(code => isWide(code) || isWide(code.parentElement))),
        "clipped tables": isPhone ? [] : names(wideTables),
        "scrolling with no sign": names([
            ...wideTables.filter(table => !table.closest(".isolingua-table")).map(boxOf),
            ...all("div.math").filter(overflows),
        ].filter(lacksHint)),
        "lost row labels": names(wideTables.filter(losesLabels)),
        "sideways overflow": document.documentElement.scrollWidth > innerWidth ? ["page"] : [],
    };
}
