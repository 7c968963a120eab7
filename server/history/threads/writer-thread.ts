import { workerData as file } from 'node:worker_threads';
import { joinStore } from '../store/connect.js';
import { reopening } from '../store/connection.js';
import { Writer } from '../write/writer.js';
import { serve } from './serve.js';

serve(new Writer(reopening(file, joinStore)));
