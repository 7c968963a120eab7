/** A storage path or URL without the `user:password@` that some hold. Azure's `container@account` has no colon, and stays. */
export const withoutCredentials = (address: string): string => address.replace(/:\/\/[^/@:\s]*:[^@\s]*@/g, '://');
