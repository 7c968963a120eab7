import { Marked } from 'marked';

export interface Guide {
  html: string;
  sections: { id: string; title: string }[];
}

/** `titles` names the sections, whose headings are causes. */
export function renderGuide(markdown: string, titles: Record<string, string>): Guide {
  const sections: Guide['sections'] = [];
  const marked = new Marked({
    renderer: {
      heading({ depth, text }): string | false {
        if (depth !== 2) return false;
        const section = { id: text.toLowerCase().replaceAll(' ', '-'), title: titles[text] ?? text };
        sections.push(section);
        return `<h2 id="${section.id}">${section.title}${titles[text] ? ` <code>${text}</code>` : ''}</h2>`;
      },
      link({ href, tokens }): string | false {
        if (href.startsWith('http')) return false;
        const words = this.parser.parseInline(tokens);
        // A link starts from the page's <base>. The manual's other pages are not served.
        return href.startsWith('#') ? `<a href="guide${href}">${words}</a>` : words;
      },
    },
  });
  // A line break in the source shows as a space, which Chinese does not put between its words.
  const joined = markdown.replace(/(?<=[\p{Script=Han}，。；：）])\r?\n *(?=[\p{Script=Han}（])/gu, '');
  return { html: marked.parse(joined, { async: false }), sections };
}
