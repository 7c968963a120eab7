// Given to `node --import`, so that worker threads and child processes run straight from the TypeScript source.
import { register } from 'tsx/esm/api';

register();
