// Every quantifier that can backtrack is bounded, so the time taken is linear in the text.

// `scheme://user:password@`. An S3 secret may hold a slash, so `host:port/` is told apart by its digits.
// Azure's `container@account` has no colon, and stays.
const USER_AND_PASSWORD =
  /:\/\/[^\s/:@[]{0,256}:(?!\d{1,5}[/,?\s])(?:(?!:\/\/)[^\s@]){0,512}@(?:[^\s/@]{0,128}@){0,4}/g;
const WEB_TOKEN = /\b(https?):\/\/[^\s/@]{1,2048}@/gi;

const SECRET_WORD =
  '(?:password|passwd|pwd|secret|token|credentials?|signature|\\bsig|(?:api|access|account|secret)[._-]?key)';
// `password=x` in a URL's query or a list of options. After a slash it is a directory's name, and stays.
const ASSIGNED_SECRET = new RegExp(`(${SECRET_WORD})=(?<!/[\\w.-]{1,64}=)[^\\s&;,'")\\]]+`, 'gi');
// `'password' = 'x'` in SQL, `"password": "x"` in JSON, `password="x"` in JAAS.
const QUOTED_SECRET = new RegExp(`(${SECRET_WORD}(?:['"] ?[=:]| ?=) ?)(?:'[^'\\n]{0,2048}'|"[^"\\n]{0,2048}")`, 'gi');
// `s3.secret-key: x` in YAML, `ssl.key.password = x` in Kafka's list of settings. The key has several parts and is in
// lower case, so that `Unexpected token: x` and a class such as `security.Credentials: x` stay.
const LISTED_SECRET = new RegExp(`([._-]${SECRET_WORD}(?<!/[\\w.-]{1,64})(?:: | = ))[^\\s,;'"]+`, 'g');
const AUTHORIZATION = /(authorization['"]? ?[:=] ?['"[]?(?:bearer|basic|token|negotiate) )[^\s,;'"\]]+/gi;

/** A path, name or stack trace with the credentials in it taken out. */
export const withoutCredentials = (text: string): string =>
  text
    .replace(USER_AND_PASSWORD, '://')
    .replace(WEB_TOKEN, '$1://')
    .replace(ASSIGNED_SECRET, '$1=******')
    .replace(LISTED_SECRET, '$1******')
    .replace(AUTHORIZATION, '$1******')
    .replace(QUOTED_SECRET, "$1'******'");
