/** The path of tabscope's binary, for the option `executablePath` of Playwright or Puppeteer. */
export const executablePath: string;
