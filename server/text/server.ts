import { catalogue } from './catalogue.js';

export const serverText = catalogue(
  {
    dataDirInUse: (dir: string) =>
      `The data directory ${dir} is in use by another checkpoint-lens. Stop that one, or give another --data-dir.`,
    dataDirUnusable: (dir: string, cause: string) => `The data directory ${dir} cannot be used: ${cause}`,
    noHistory: (dir: string) => `There is no history in ${dir}. Give the server's directory with --data-dir.`,
    cannotListen: (address: string, cause: string) =>
      `Cannot listen on ${address}: ${cause}. Give another --port or --host.`,
    noSuchJob: (job: string) => `There is no job "${job}".`,
    knownJobs: (ids: string) => `Jobs held: ${ids}.`,
    ambiguousJob: (name: string, ids: string) => `Several jobs are named "${name}". Give one of these ids: ${ids}.`,
    noSuchCheckpoint: (key: string) => `This job has no checkpoint ${key}.`,
    noSuchRoute: (route: string) => `There is nothing at ${route}.`,
    notControllable: 'This job takes no commands, because its source is not being watched.',
    pageNotBuilt: 'The dashboard has not been built. Run "npm run build".',
    foreignHost: (host: string) => `The host "${host}" is not this server's. Behind a proxy, set --public-url.`,
    foreignOrigin: (origin: string) => `Requests from "${origin}" are refused. Behind a proxy, set --public-url.`,
    tokenNeeded: 'A valid token is needed. Open the sign-in link, or send "Authorization: Bearer TOKEN".',
    readOnly: 'This token can only read.',
    badRequest: (cause: string) => `The request is not valid: ${cause}`,
    internal: (cause: string) => `The server failed: ${cause}`,
  },
  {
    dataDirInUse: (dir) =>
      `数据目录 ${dir} 正被另一个 checkpoint-lens 使用。请先停止它，或用 --data-dir 指定其他目录。`,
    dataDirUnusable: (dir, cause) => `无法使用数据目录 ${dir}：${cause}`,
    noHistory: (dir) => `${dir} 中没有历史记录。请用 --data-dir 指定服务器的数据目录。`,
    cannotListen: (address, cause) => `无法监听 ${address}：${cause}。请用 --port 或 --host 指定其他地址。`,
    noSuchJob: (job) => `没有作业“${job}”。`,
    knownJobs: (ids) => `现有作业：${ids}。`,
    ambiguousJob: (name, ids) => `有多个作业名为“${name}”。请指定其中一个 ID：${ids}。`,
    noSuchCheckpoint: (key) => `该作业没有检查点 ${key}。`,
    noSuchRoute: (route) => `${route} 不存在。`,
    notControllable: '该作业的来源未被监视，无法执行命令。',
    pageNotBuilt: '仪表盘尚未构建。请运行“npm run build”。',
    foreignHost: (host) => `主机名“${host}”不属于本服务器。如在代理之后，请设置 --public-url。`,
    foreignOrigin: (origin) => `已拒绝来自“${origin}”的请求。如在代理之后，请设置 --public-url。`,
    tokenNeeded: '需要有效的令牌。请打开登录链接，或发送“Authorization: Bearer 令牌”。',
    readOnly: '该令牌只有读取权限。',
    badRequest: (cause) => `请求无效：${cause}`,
    internal: (cause) => `服务器出错：${cause}`,
  },
);
