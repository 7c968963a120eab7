/** A page of the tuning guide, which the build renders. */
declare module '*.md?guide' {
  const guide: import('../../render-guide.js').Guide;
  export default guide;
}
