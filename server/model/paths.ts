// An S3 secret may hold slashes, so only a port tells `host:8020/a@b` from a password.
// Azure's `container@account` has no colon, and stays.
const USER_AND_PASSWORD = /:\/\/[^/@:\s]{0,256}:(?!\d{1,5}\/)[^@\s]{0,2048}@/g;

/** A storage path or URL without the `user:password@` that some hold. */
export const withoutCredentials = (address: string): string => address.replace(USER_AND_PASSWORD, '://');
