import type { ClusterConfig } from '../../flink/cluster-config.js';
import { configText } from '../../text/config.js';
import { refusal } from '../../text/refusal.js';

export function httpUrl(key: string, text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) throw refusal('invalid', configText, (say) => say.badUrl(key));
  return url;
}

/** The cluster of a `--flink [NAME=]URL`. Its credentials come from the environment, which `ps` does not show. */
export function clusterOfFlag(flag: string, env: NodeJS.ProcessEnv): ClusterConfig {
  const [, name, address = ''] = /^(?:([^=:/]+)=)?(.*)$/s.exec(flag)!;
  const url = httpUrl('--flink', address.includes('://') ? address : `http://${address}`);
  const setting = (suffix: string): string | undefined => env[`CHECKPOINT_LENS_FLINK_${suffix}`] || undefined;
  return {
    name: name ?? `${url.host}${url.pathname}`.replace(/\/+$/, '').slice(0, 100),
    url: url.href,
    username: setting('USERNAME'),
    password: setting('PASSWORD'),
    token: setting('TOKEN'),
    caFile: setting('CA_FILE'),
    certFile: setting('CERT_FILE'),
    keyFile: setting('KEY_FILE'),
  };
}
