/**
 * Every `hive.` key of Hive 2.3, 3.1 and 4, from their `HiveConf`. Each entry is the major versions, the kind of value
 * or the choices, and the keys without `hive.`. Each leading dot stands for a word shared with the key before.
 */
export const HIVE_KEYS: string = `
2 boolean druid.select.distribute exec.concatenate.check.index index.compact.binary.search ..file.ignore.hdfs
  optimize.index.autoupdate ..groupby spark.use.file.size.for.mapjoin stats.atomic .fetch.partition.stats
  strict.checks.large.query warehouse.subdir.inherit.perms;
2 float llap.io.metadata.fraction metastore.hbase.aggregate.stats.false.positive.probability ....max.variance
  ..cache.clean.until ...max.full;
2 int druid.passiveWaitTimeMs limit.query.max.table.partition metastore.hbase.aggr.stats.cache.entries
  ..aggregate.stats.cache.size ....max.partitions ..catalog.cache.size;
2 long index.compact.query.max.entries ....size optimize.index.filter.compact.maxsize ....minsize;
2 text index.blockfilter.file .compact.file llap.zk.sm.keytab.file ...principal metastore.hbase.connection.class;
2 time metastore.client.connection.timeout .hbase.aggr.stats.hbase.ttl ....invalidator.frequency ....memory.ttl
  ..cache.max.reader.wait ....writer.wait ...ttl;
23 boolean debug.localtask merge.sparkfiles metastore.initial.metadata.count.enabled optimize.sort.dynamic.partition
  server2.map.fair.scheduler.queue spark.dynamic.partition.pruning .exec.inplace.progress .use.groupby.shuffle
  ..op.stats;
23 int ats.hook.queue.capacity cli.pretty.output.num.cols spark.client.rpc.max.size ...threads;
23 long spark.dynamic.partition.pruning.max.data.size;
23 text exec.dynamic.partition.mode spark.client.channel.log.level ..rpc.sasl.mechanisms ...server.address ....port
  ..secret.bits;
23 time server2.thrift.exponential.backoff.slot.length ..login.timeout spark.client.connect.timeout ..future.timeout
  ..server.connect.timeout .job.monitor.timeout timedout.txn.reaper.start;
234 boolean allow.udf.load.on.demand analyze.stmt.collect.partlevel.stats archive.enabled async.log.enabled
  auto.convert.join ...noconditionaltask ...use.nonstaged ..sortmerge.join ....reduce.side ....to.mapjoin
  autogen.columnalias.prefix.includefuncname blobstore.optimizations.enabled .use.blobstore.as.scratchdir
  cache.expr.evaluation cbo.costmodel.extended .enable .returnpath.hiveop .show.warnings cli.errors.ignore
  .print.current.db ..header .tez.session.async compactor.initiator.on compute.query.using.stats .splits.in.am
  conf.validation convert.join.bucket.mapjoin.tez decode.partition.name display.partition.cols.separately
  driver.parallel.compilation enforce.bucketmapjoin .sortmergebucketmapjoin entity.capture.transform
  error.on.empty.partition exec.check.crossproducts .compress.intermediate ..output .drop.ignorenonexistent
  .dynamic.partition .infer.bucket.sort ....num.buckets.power.two .job.debug.capture.stacktraces .mode.local.auto
  .parallel .rcfile.use.explicit.header ...sync.cache .rowoffset .schema.evolution .script.allow.partial.consumption
  ..trust .show.job.failure.debug.info .submit.local.task.via.child .submitviachild exim.strict.repl.tables
  explain.dependency.append.tasktype .user fetch.task.aggr fileformat.check groupby.limit.extrastep
  .orderby.position.alias .position.alias .skewindata hbase.generatehfiles .wal.enabled hmshandler.force.reload.conf
  ignore.mapjoin.hint in.test .tez.test insert.into.external.tables ..multilevel.dirs
  int.timestamp.conversion.in.seconds io.rcfile.tolerate.corruptions lazysimple.extended_boolean_literal
  limit.optimize.enable llap.allow.permanent.fns .am.use.fqdn .auto.allow.uber ..auth ..enforce.stats ...tree
  ...vectorized .cache.allow.synthetic.fileid .client.consistent.splits .daemon.download.permanent.fns
  ..shuffle.dir.watcher.enabled ..task.scheduler.enable.preemption ..web.ssl .enable.grace.join.in.llap
  .hs2.coordinator.enabled .io.allocator.direct ...mmap ..encode.enabled ...slice.lrr ...vector.serde.async.enabled
  .....enabled ..nonvector.wrapper.enabled ..orc.time.counters ..use.fileid.path ...lrfu .object.cache.enabled
  .orc.gap.cache .skip.compile.udf.check .validate.acls lock.mapred.only.operation log.explain.output map.aggr
  .groupby.sorted mapjoin.hybridgrace.bloomfilter ..hashtable .optimized.hashtable
  mapper.cannot.span.multiple.partitions mapred.reduce.tasks.speculative.execution materializedview.rewriting
  merge.cardinality.check .mapfiles .mapredfiles .nway.joins .orcfile.stripe.level .rcfile.block.level .tezfiles
  metadata.move.exported.metadata.to.trash metastore.aggregate.stats.cache.enabled
  .authorization.storage.check.externaltable.drop ...checks .client.capability.check ..drop.partitions.using.expressions
  .disallow.incompatible.col.type.changes .dml.events .execute.setugi .fastpath .integral.jdo.pushdown .metrics.enabled
  .orm.retrieveMapNullsAsEmptyStrings .sasl.enabled .schema.verification ...record.version .server.tcp.keepalive
  .stats.ndv.densityfunction .thrift.compact.protocol.enabled ..framed.transport.enabled .try.direct.sql ....ddl
  .use.SSL multi.insert.move.tasks.share.dependencies multigroupby.singlereducer optimize.bucketingsorting
  .bucketmapjoin ..sortedmerge .constant.propagation .correlation .distinct.rewrite .dynamic.partition.hashjoin
  .filter.stats.reduction .groupby .index.filter .limittranspose .listbucketing .metadataonly .null.scan
  .partition.columns.separate .point.lookup .ppd ..storage ..windowing .reducededuplication .remove.identity.project
  .sampling.orderby .semijoin.conversion .skewjoin ..compiletime .union.remove orc.cache.use.soft.references
  .splits.allow.synthetic.fileid ..include.file.footer ...fileid ..ms.footer.cache.enabled .....ppd.enabled
  order.columnalignment orderby.position.alias parquet.timestamp.skip.conversion ppd.recognizetransivity
  .remove.duplicatefilters prewarm.enabled querylog.enable.plan.progress reorder.nway.joins repl.cm.enabled
  resultset.use.unique.column.names rework.mapredwork rpc.query.plan scratchdir.lock script.auto.progress
  .operator.truncate.env security.authorization.enabled .metastore.authorization.auth.reads server.tcp.keepalive
  server2.allow.user.substitution .async.exec.async.compile .clear.dangling.scratchdir .close.session.on.disconnect
  .enable.doAs .idle.session.check.operation .in.place.progress .logging.operation.enabled .metrics.enabled
  .parallel.ops.in.session .support.dynamic.service.discovery .tez.initialize.default.sessions
  .thrift.http.cookie.auth.enabled ....is.httponly .....secure ..resultset.serialize.in.tasks .use.SSL .webui.use.spnego
  ...ssl .xsrf.filter.enabled .zookeeper.publish.configs session.history.enabled .silent start.cleanup.scratchdir
  stats.autogather .collect.scancols ..tablekeys .column.autogather .fetch.column.stats .reliable
  strict.checks.bucketing ..cartesian.product ..type.safety support.concurrency .special.characters.tablename
  test.authz.sstd.hs2.mode .fail.compaction ..heartbeater .mode .rollbacktxn tez.auto.reducer.parallelism
  .bucket.pruning ...compat .dynamic.partition.pruning ..semijoin.reduction .enable.memory.manager
  .exec.inplace.progress ..print.summary .hs2.user.access .input.generate.consistent.splits transactional.table.scan
  transform.escape.input transpose.aggr.join txn.manager.dump.lock.state.on.acquire.timeout .strict.locking.mode
  typecheck.on.insert udtf.auto.progress variable.substitute vectorized.execution.enabled ..mapjoin.minmax.enabled
  ...native.enabled ....fast.hashtable.enabled ....multikey.only.enabled ..reduce.enabled ...groupby.enabled
  ..reducesink.new.enabled .use.row.serde.deserialize ..vector.serde.deserialize ..vectorized.input.format
  zookeeper.clean.extra.nodes;
234 float compactor.delta.pct.threshold hash.table.inflation.factor hashtable.key.count.adjustment .loadfactor
  limit.pushdown.memory.usage llap.io.lrfu.lambda .task.scheduler.node.disable.backoff.factor
  map.aggr.hash.force.flush.memory.threshold ...min.reduction ...percentmemory
  mapjoin.followby.gby.localtask.max.memory.usage ..map.aggr.hash.percentmemory .localtask.max.memory.usage
  .optimized.hashtable.probe.percent metastore.aggregate.stats.cache.clean.until ....fpp ....max.full .....variance
  .stats.ndv.tuner optimize.limittranspose.reductionpercentage .sampling.orderby.percent stats.deserialization.factor
  .filter.in.factor .join.factor .ndv.error tez.bloom.filter.factor .container.max.java.heap.fraction
  .dynamic.semijoin.reduction.threshold .max.partition.factor .min.partition.factor .smb.number.waves
  .task.scale.memory.reserve-fraction.min ....reserve.fraction ......max vectorized.groupby.flush.percent;
234 int binary.record.max.length cbo.cnf.maxnodes compactor.abortedtxn.threshold .delta.num.threshold
  .history.retention.attempted ...failed ...succeeded .initiator.failed.compacts.threshold .max.num.delta
  .worker.threads direct.sql.max.elements.in.clause ....values.clause ...query.length druid.http.numConnection
  .indexer.memory.rownum.max ..partition.size.max .maxTries .select.threshold exec.job.debug.timeout
  .max.dynamic.partitions ....pernode .mode.local.auto.input.files.max .orc.base.delta.ratio .parallel.thread.number
  .reducers.max .script.maxerrsize .tasklog.debug.timeout file.max.footer groupby.mapaggr.checkinterval
  hashtable.initialCapacity heartbeat.interval hmshandler.retry.attempts io.rcfile.column.number.conf
  ..record.buffer.size ...interval .sarg.cache.max.weight.mb jobname.length join.cache.size .emit.interval
  limit.optimize.fetch.max ..limit.file llap.daemon.am-reporter.max.threads ..communicator.num.threads
  ..memory.per.instance.mb ..num.executors ...file.cleaner.threads ..output.service.max.pending.writes ....port
  ....send.buffer.size ..rpc.num.handlers ...port ..task.scheduler.wait.queue.size ..vcpus.per.instance ..web.port
  ..yarn.container.mb ...shuffle.port .io.allocator.arena.count ..encode.slice.row.count ..threadpool.size
  .management.rpc.port .task.communicator.listener.thread-count ..scheduler.num.schedulable.tasks.per.node
  localize.resource.num.wait.attempts lock.numretries mapjoin.bucket.cache.size .hybridgrace.memcheckfrequency
  ..minnumpartitions ..minwbsize .optimized.hashtable.wbsize mapred.local.mem max.open.txns
  metastore.aggregate.stats.cache.max.partitions ....size .batch.retrieve.max ...table.partition.max .connect.retries
  .direct.sql.batch.size .failure.retries .fshandler.threads .hbase.file.metadata.threads .limit.partition.request .port
  .server.max.threads ..min.threads msck.repair.batch.size new.job.grouping.set.cardinality
  optimize.cte.materialize.threshold .point.lookup.min .reducededuplication.min.reducer .sampling.orderby.number
  orc.compute.splits.num.threads .splits.directory.batch.ms prewarm.numcontainers sample.seednumber
  server2.async.exec.threads ...wait.queue.size .llap.concurrent.queries .tez.sessions.init.threads ...per.default.queue
  .thrift.client.connect.retry.limit ...retry.limit ..http.port ...request.header.size ...response.header.size
  ..max.message.size ...worker.threads ..min.worker.threads ..port ..resultset.default.fetch.size ...max.fetch.size
  .webui.max.historic.queries ...threads ..port skewjoin.key .mapjoin.map.tasks smbjoin.cache.rows
  stats.gather.num.threads .list.num.entries .map.num.entries .max.variable.length test.mode.samplefreq
  tez.container.size .cpu.vcores transactional.events.mem txn.heartbeat.threadpool.size .max.open.batch
  .operational.properties unlock.numretries variable.substitute.depth
  vectorized.execution.mapjoin.overflow.repeated.threshold .groupby.checkinterval ..maxentries
  zookeeper.connection.max.retries;
234 long auto.convert.join.hashtable.max.entries ...noconditionaltask.size exec.copyfile.maxnumfiles ..maxsize
  .counters.pull.interval .max.created.files .mode.local.auto.inputbytes.max .reducers.bytes.per.reducer
  fetch.task.conversion.threshold limit.row.max.size llap.auto.max.input.size ...output.size log.every.n.records
  mapjoin.check.memory.rows .smalltable.filesize merge.size.per.task .smallfiles.avgsize
  metastore.server.max.message.size optimize.limittranspose.reductiontuples server2.max.start.attempts
  skewjoin.mapjoin.min.split tez.bigtable.minsize.semijoin.reduction .dynamic.partition.pruning.max.data.size
  .....event.size .max.bloom.filter.entries .min.bloom.filter.entries;
234 size exec.input.listing.max.threads llap.io.allocator.alloc.max ....min ..cache.orc.size ..encode.alloc.size
  ..memory.size load.dynamic.partitions.thread mv.files.thread orc.cache.stripe.details.mem.size;
234 text added.archives.path .files.path .jars.path alias auto.convert.sortmerge.join.bigtable.selection.policy
  autogen.columnalias.prefix.label aux.jars.path blobstore.supported.schemes cbo.costmodel.cpu ..hdfs.read ...write
  ..local.fs.read ....write ..network cli.prompt client.stats.counters ..publishers cluster.delegation.token.store.class
  ....zookeeper.acl .....connectString .....znode compactor.job.queue compat conf.hidden.list .internal.variable.list
  .restricted.list counters.group.name current.database ddl.createtablelike.properties.whitelist .output.format
  default.rcfile.serde .serde downloaded.resources.dir druid.basePersistDirectory .broker.address.default
  .coordinator.address.default .http.read.timeout .indexer.segments.granularity .metadata.base ..db.type ..password
  ..uri ..username .sleep.time .storage.storageDirectory .working.directory entity.separator exec.default.partition.name
  .driver.run.hooks .failure.hooks .local.scratchdir .log4j.file .perf.logger .plan .post.hooks .pre.hooks
  .query.redactor.hooks .scratchdir .script.wrapper .stagingdir exim.uri.scheme.whitelist fetch.output.serde
  hadoop.classpath hbase.snapshot.name ..restoredir input.format intermediate.compression.codec ..type
  io.exception.handlers jar.directory .path llap.daemon.acl ...blocked ..container.id ..keytab.file ..nm.address
  ..queue.name ..service.hosts ...principal ..task.preemption.metrics.intervals ..wait.queue.comparator.class.name
  ..work.dirs ..xmx.headroom .io.allocator.mmap.path ..decoding.metrics.percentiles.intervals ..enabled ..encode.formats
  .management.acl ...blocked .task.keytab.file ..principal .webui.spnego.keytab ...principal .zk.registry.namespace
  ...user ..sm.connectionString lock.manager lockmgr.zookeeper.default.partition.name log.trace.id log4j.file
  mapred.mode .partitioner materializedview.serde metadata.export.location metastore.archive.intermediate.archived
  ...extracted ...original .cache.pinobjtypes .dbaccess.ssl.properties .ds.connection.url.hook .end.function.listeners
  .event.listeners ..message.factory .expression.proxy .filter.hook .fs.handler.class .init.hooks .kerberos.keytab.file
  ..principal .keystore.password ..path .partition.inherit.table.properties ..name.whitelist.pattern
  .pre.event.listeners .rawstore.impl .token.signature .transactional.event.listeners .truststore.password ..path
  .txn.store.impl .uris .warehouse.dir output.file.extension query.id .lifetime.hooks .name .string querylog.location
  reloadable.aux.jars.path repl.cmrootdir .rootdir .task.factory scratch.dir.permission script.operator.env.blacklist
  ..id.env.var .recordreader .recordwriter .serde security.authenticator.manager .authorization.createtable.group.grants
  ...owner.grants ...role.grants ...user.grants ..manager ..sqlstd.confwhitelist ....append ..task.factory
  .command.whitelist .metastore.authenticator.manager ..authorization.manager semantic.analyzer.hook
  serdes.using.metastore.for.schema server2.authentication.kerberos.keytab ...principal ..ldap.Domain ...baseDN
  ...customLDAPQuery ...groupClassKey ...groupDNPattern ...groupFilter ...groupMembershipKey ...guidKey ...url
  ...userDNPattern ...userFilter ...userMembershipKey ..pam.services ..spnego.keytab ...principal .builtin.udf.blacklist
  ...whitelist .custom.authentication.class .global.init.file.location .job.credential.provider.path .keystore.password
  ..path .logging.operation.log.location .session.hook .tez.default.queues ..sessions.restricted.configs
  .thrift.bind.host ..client.password ...user ..http.cookie.domain ....path ...path .webui.host ..keystore.password
  ...path ..spnego.keytab ...principal .zookeeper.namespace service.metrics.class ..file.location ..hadoop2.component
  ..reporter session.id .impl.classname ..withugi.classname ssl.protocol.blacklist stats.dbclass .default.aggregator
  ..publisher .key.prefix table.parameters.default test.currenttimestamp .dummystats.aggregator ..publisher
  .mode.nosamplelist ..prefix tez.input.format .java.opts .log.level txn.manager .retryable.sqlex.regex
  user.install.directory users.in.admin.role zookeeper.client.port .namespace .quorum;
234 time auto.progress.timeout compactor.check.interval .cleaner.run.interval .history.reaper.interval .worker.timeout
  count.open.txns.interval hmshandler.retry.interval llap.am.liveness.connection.sleep.between.retries.ms ....timeout.ms
  .daemon.am.liveness.heartbeat.interval.ms ..delegation.token.lifetime ..output.stream.timeout
  ..service.refresh.interval.sec .file.cleanup.delay.seconds .task.communicator.connection.sleep.between.retries.ms
  ....timeout.ms ..scheduler.locality.delay ...node.reenable.max.timeout.ms .....min.timeout.ms ...timeout.seconds
  localize.resource.wait.interval lock.sleep.between.retries metastore.aggregate.stats.cache.max.reader.wait
  .....writer.wait ....ttl .client.connect.retry.delay ..socket.lifetime ...timeout .event.clean.freq
  ..db.listener.timetolive ..expiry.duration query.timeout.seconds querylog.plan.progress.interval repl.cm.interval
  ..retain server.read.socket.timeout server2.async.exec.keepalive.time ...shutdown.timeout
  .clear.dangling.scratchdir.interval .compile.lock.timeout .idle.operation.timeout ..session.timeout
  .long.polling.timeout .session.check.interval .sleep.interval.between.start.attempts .tez.session.lifetime ....jitter
  .thrift.client.retry.delay.seconds ..http.cookie.max.age ...max.idle.time ...worker.keepalive.time
  ..worker.keepalive.time service.metrics.file.frequency ..hadoop2.frequency timedout.txn.reaper.interval txn.timeout
  writeset.reaper.interval zookeeper.connection.basesleeptime .session.timeout;
3 boolean combine.equivalent.work.optimization llap.external.splits.order.by.force.single.split
  repl.dump.include.acid.tables spark.dynamic.partition.pruning.map.join.only .explain.user .optimize.shuffle.serde
  .use.ts.stats.for.mapjoin;
3 int arrow.batch.size llap.io.vrb.queue.limit.base spark.job.max.tasks .stage.max.tasks;
3 long arrow.root.allocator.limit;
3 text spark.rsc.conf.list;
3 time prewarm.spark.timeout repl.dumpdir.clean.freq ..ttl;
34 boolean avro.timestamp.skip.conversion cli.print.escape.crlf compactor.compact.insert.only constraint.notnull.enforce
  create.as.insert.only describe.partitionedtable.ignore.stats disable.unsafe.external.table.operations
  exec.orc.delta.streaming.optimizations.enabled exim.test.mode in.ide.test .repl.test .ssl.test join.inner.residual
  legacy.schema.for.all.serdes llap.cache.defaultfs.only.native.fileid .io.acid ..row.wrapper.enabled
  ..share.object.pools ..trace.always.dump ..track.cache.usage .output.format.arrow .task.scheduler.preempt.independent
  mapjoin.testing.no.hash.table.load materializedview.rebuild.incremental .rewriting.incremental
  metastore.client.cache.enabled ...stats.enabled .event.db.notification.api.auth mm.allow.originals
  .avoid.s3.globstatus optimize.countdistinct .joinreducededuplication .remove.sq_count_check .shared.work ...extended
  .update.table.properties.from.serde query.reexecution.always.collect.operator.stats ..enabled .results.cache.enabled
  ...nontransactional.tables.enabled ...wait.for.pending.results remove.orderby.in.subquery
  repl.add.raw.reserved.namespace .dump.metadata.only resource.use.hdfs.location server2.active.passive.ha.enable
  .tez.queue.access.check .thrift.http.compression.enabled .webui.enable.cors ..use.pam .wm.allow.any.pool.via.jdbc
  ..pool.metrics stats.correlated.multi.key.joins .estimate .fetch.bitvector streaming.auto.flush.enabled
  strict.checks.no.partition.filter ..orderby.no.limit test.vectorization.suppress.explain.execution.mode
  .vectorized.adaptor.override .vectorizer.suppress.fatal.exceptions testing.remove.logs .short.logs
  tez.bmj.use.subcache .cartesian-product.enabled .dynamic.semijoin.reduction.for.mapjoin
  transactional.concatenate.noblock txn.xlock.iow use.orc.codec.pool vectorized.adaptor.suppress.evaluate.exceptions
  .complex.types.enabled .execution.ptf.enabled .groupby.complex.types.enabled .reuse.scratch.columns
  .row.identifier.enabled .use.checked.expressions;
34 float heap.memory.monitor.usage.threshold llap.mapjoin.memory.oversubscribe.factor stats.filter.in.min.ratio
  .ndv.estimate.percent .num.nulls.estimate.percent tez.dynamic.semijoin.reduction.for.dpp.factor
  .llap.min.reducer.per.executor;
34 int llap.io.vrb.queue.limit.min .memory.oversubscription.max.executors.per.query .plugin.client.num.threads
  ..rpc.num.handlers lock.query.string.max.length metastore.client.cache.initial.capacity ...max.capacity
  .wm.default.pool.size msck.repair.batch.max.retries notification.sequence.lock.max.retries query.reexecution.max.count
  ..stats.cache.batch.size ....size repl.approx.max.load.tasks .partitions.dump.parallelism
  server2.limit.connections.per.ipaddress ....user .....ipaddress .wm.worker.threads test.bucketcodec.version
  vectorized.ptf.max.memory.buffering.batch.count .testing.reducer.batch.size;
34 long auto.convert.join.shuffle.max.size druid.passiveWaitTimeMs llap.mapjoin.memory.monitor.check.interval
  query.results.cache.max.entry.size ....size;
34 size llap.io.trace.size streaming.auto.flush.check.interval.size;
34 text classloader.shade.prefix distcp.privileged.doAs druid.bitmap.type .overlord.address.default
  llap.io.allocator.defrag.headroom .plugin.acl ...blocked .task.scheduler.am.registry .....keytab.file .....principal
  load.data.owner local.time.zone metastore.client.kerberos.principal .schema.info.class .uri.resolver
  .warehouse.external.dir notification.event.consumers optimize.update.table.properties.from.serde.list
  query.reexecution.strategies .results.cache.directory repl.replica.functions.root.dir
  server2.active.passive.ha.registry.namespace .authentication.client.kerberos.principal .tez.interactive.queue
  .webui.cors.allowed.headers ....methods ....origins service.metrics.codahale.reporter.classes stats.ndv.algo
  vectorized.input.format.excludes ...supports.enabled .row.serde.inputformat.excludes;
34 time llap.zk.sm.session.timeout materializedview.rewriting.time.window metastore.client.cache.expiry.time
  notification.event.poll.interval .sequence.lock.retry.sleep.interval privilege.synchronizer.interval
  query.results.cache.max.entry.lifetime repl.bootstrap.dump.open.txn.timeout server2.operation.log.cleanup.delay
  .tez.wm.am.registry.timeout tez.dag.status.check.interval trigger.validation.interval zookeeper.connection.timeout;
4 boolean acid.createtable.softdelete .direct.insert.enabled .droppartition.usebase .lockless.reads.enabled
  .renamepartition.makecopy .truncate.usebase auto.convert.anti.join avro.proleptic.gregorian ...default
  .timestamp.legacy.conversion.enabled ..write.legacy.conversion.enabled cbo.stats.correlated.multi.key.joins
  cli.tez.initialize.session compaction.merge.enabled compactor.crud.query.based .delayed.cleanup.enabled .gather.stats
  concatenate.external.table create.as.acid ..external.legacy ctas.external.tables default.nulls.last
  druid.kerberos.enable .rollup exec.dynamic.partition.type.conversion .orc.writer.llap.memory.manager.enabled
  extend.bucketid.range external.table.purge.default fetch.task.caching hdfs.encryption.shim.cache.on
  hook.proto.file.per.event iceberg.allow.datafiles.in.table.location.only .mask.default.location
  in.repl.test.files.sorted jdbc.pushdown.enable ..safe.enable join.shortcut.unmatched.rows lineage.hook.info.enabled
  llap.daemon.web.xframe.enabled .exec.use.fqdn .external.client.cloud.deployment.setup.enabled ...use.hybrid.calendar
  .io.allocator.preallocate ..cache.only ..proactive.eviction.enabled ....instant.dealloc .kerberos.enabled
  .lockmetrics.collect .task.time.print.summary .zk.sm.ssl.enabled load.data.use.native.api
  .dynamic.partitions.scan.specific.partitions log.explain.output.include.extended ...to.console
  map.aggr.hash.min.reduction.stats mapjoin.full.outer mapred.job.follow.tez.queue materializedview.rewriting.sql
  ...subquery metastore.client.cache.v2.enabled ....recordStats mr.compactor.gather.stats optimize.acid.meta.columns
  .bi.enabled ..rewrite.countdistinct.enabled ...cume_dist.enabled ...ntile.enabled ...percentile_disc.enabled
  ...rank.enabled .clustered.sort .constraints.join .cte.materialize.full.aggregate.only .delete.all ..metadata.only
  .filter.preds.sort .join.disjunctive.transitive.predicates.pushdown .limit .merge.adjacent.union.distinct
  .metadata.query.cache.enabled .scan.probedecode .shared.work.downstream.merge ...dppunion ....merge.eventops
  ...mapjoin.cache.reuse ...merge.ts.schema ...parallel.edge.support ...semijoin .topnkey .view.tables.cache.enabled
  parquet.date.proleptic.gregorian ....default .timestamp.legacy.conversion.enabled ..write.legacy.conversion.enabled
  .write.int64.timestamp ppd.recognize.column.equalities privilege.synchronizer ptf.valuecache.collect.statistics
  query.history.enabled ..exec.summary.enabled ..explain.plan.enabled .planmapper.link.relnodes
  ranger.use.fully.qualified.url repl.batch.incremental.events .bootstrap.acid.tables
  ..dump.abort.write.txn.after.timeout ..external.tables .copy.file.list.iterator.retry
  .dump.metadata.only.for.external.table ..skip.immutable.data.copy .external.warehouse.single.copy.task
  .externaltable.snapshot.overwrite.target ..snapshotdiff.copy .failover.start .filter.transactions
  .ha.datapath.replace.remote.nameservice .handle.ranger.deny.policy .include.atlas.metadata ..authorization.metadata
  ..external.tables ..materialized.views .ranger.target.deny.policy .retain.custom.db.locations.on.target
  ..prev.dump.dir .run.data.copy.tasks.on.target scheduled.queries.create.as.enabled ..executor.enabled
  security.authorization.functions.in.view ..kerberos.use.shortname ..scheduled.queries.supported
  ..tables.on.storagehandlers .hbase.urlencode.authorization.uri server2.authentication.jwt.jwks.skip.ssl.cert
  .csrf.filter.enabled .historic.operation.log.enabled .saml2.sign.requests ..want.assertions.signed
  .show.operation.drilldown.link .trusted.domain.use.xff.header .webui.explain.output ..show.graph ...stats
  ..xframe.enabled .wm.delayed.move split.update stats.estimators.enable .filter.range.uniform .join.ndv.readjustment
  .kll.enable .use.bitvectors strict.checks.offset.no.orderby .managed.tables .timestamp.conversion
  syslog.input.format.file.pruning test.acid.key.index.skip .fail.load.dynamic.partition
  tez.dynamic.partition.pruning.extended ..semijoin.reduction.multicolumn .union.flatten.subdirectories
  transpose.aggr.join.unique txn.ext.locking.enabled .filter.delete.events .nonacid.read.locks .read.locks
  .readonly.enabled .stats.enabled .write.acid.version.file .xlock.ctas ..mergeinsert ..write use.googleregex.engine
  .scratchdir.for.staging vectorized.execution.filesink.arrow.native.enabled zookeeper.kerberos.enabled
  .killquery.enable .ssl.client.enable;
4 float cardinality.preserving.join.optimization.factor llap.io.lrfu.hotbuffers.percentage
  .nodehealthchecks.executorratio ..tasktimeratio map.aggr.hash.flush.size.percent ...min.reduction.lower.bound
  materializedview.rebuild.incremental.factor optimize.topnkey.efficiency.threshold otel.retry.backoff.multiplier
  repl.retry.backoff.coefficient stats.udtf.factor test.load.utilization tez.auto.reducer.parallelism.min.threshold
  txn.acid.metrics.delta.pct.threshold;
4 hll| optimize.bi.rewrite.countdistinct.sketch;
4 int async.cleanup.service.queue.size ...thread.count basic.stats.max.threads.factor
  compactor.active.delta.dir.threshold .cleaner.threads.num .obsolete.delta.dir.threshold .request.queue
  .small.delta.dir.threshold compute.splits.num.threads driver.parallel.compilation.global.limit
  explain.node.visit.limit hook.proto.queue.capacity iceberg.expire.snapshot.numthreads jdbc.fetch.threads
  llap.daemon.metrics.simple.average.data.points ...timed.window.average.data.points
  .external.client.cloud.output.service.port ....rpc.port .io.encode.threadpool.multiplier ..lrfu.bp.wrapper.size
  ..vrb.queue.limit.max .max.concurrent.requests.per.daemon .nodehealthchecks.maxnodes ..mintasks .plugin.rpc.port
  locks.max.partitions mapjoin.hashtable.load.threads optimize.shared.work.max.siblings
  .sort.dynamic.partition.threshold .topnkey.efficiency.check.nbatches ..max ..partitions.max .transform.in.maxnodes
  ptf.rangecache.size .valuecache.size query.history.batch.size ..flush.interval.seconds ..max.memory.bytes
  .recompilation.max.count repl.load.partitions.batch.size ...with.data.copy.batch.size .parallel.copy.tasks
  .retain.prev.dump.dir.count .stats.events.count .table.dump.parallelism scheduled.queries.max.executors
  server2.active.passive.ha.healthcheck.port .iceberg.metadata.generator.threads .webui.max.graph.size stats.kll.k.param
  tez.bloom.filter.merge.threads .input.fs.serialization.threads ....threshold .unordered.output.buffer.size.mb
  txn.acid.dir.cache.duration ..metrics.delta.num.threshold ...max.cache.size ...obsolete.delta.num.threshold
  .retrysnapshot.max.count write.notification.max.batch.size xprod.mapjoin.small.table.rows;
4 kll| optimize.bi.rewrite.cume_dist.sketch ...ntile.sketch ...percentile_disc.sketch ...rank.sketch;
4 long compactor.wait.timeout exec.orc.blob.storage.split.size llap.io.cvb.memory.consumption.
  optimize.grouping.set.threshold stats.max.num.stats;
4 size llap.io.path.cache.size metastore.client.cache.v2.maxSize query.max.length server2.operation.log.fetch.maxBytes
  thrift.client.max.message.size;
4 text additional.config.files arrow.batch.allocator.limit ..size .root.allocator.limit cbo.rule.exclusion.regex
  conf.locked.list default.storage.handler.class exec.orc.default.compress hook.proto.base-directory
  iceberg.stats.source kudu.master.addresses.default lineage.statement.filter llap.cache.hydration.save.dir
  ...strategy.class .daemon.umbilical.port ..web.xframe.value .external.client.cloud.jwt.shared.secret .......provider
  .hdfs.package.dir .io.allocator.max.force.eviction .split.location.provider.class
  .task.scheduler.am.collect.daemon.metrics.listener .zk.sm.ssl.keystore.location .....password ....truststore.location
  .....password masking.algo metastore.client.capabilities optimize.cte.suggester.class otel.collector.endpoint
  plan.mapwork.serialization.skip.properties qtest.additional.partial.mask.pattern ....replacement.text
  query.history.repository.class .tag repl.atlas.endpoint ..replicatedto .authorization.provider.service
  .cm.encryptionzone.rootdir ..nonencryptionzone.rootdir .external.warehouse.single.copy.task.paths
  .ha.datapath.replace.remote.nameservice.name .replica.external.table.base.dir .source.cluster.name
  .target.cluster.name rewrite.data.policy scheduled.queries.namespace server2.authentication.jwt.jwks.url ..ldap.binddn
  ...bindpw ...groupBaseDN ...groupSearchFilter ...userSearchFilter .binary.include.ciphersuites
  .http.exclude.ciphersuites .keymanagerfactory.algorithm .keystore.type .proxy.trustheader .saml2.acs.index
  ..blacklisted.signature.algorithms ..group.attribute.name ...filter ..idp.metadata ..keystore.password ...path
  ..max.authentication.lifetime ..private.key.password ..sp.callback.url ...entity.id ...force.auth .service.users
  .trusted.domain .ui.http.cookie.domain ....path .webui.exclude.ciphersuites ..keymanagerfactory.algorithm
  ..keystore.type ..xframe.value .wm.namespace splits.available.slots.calculator.class.name test.load.hostnames
  tez.mapreduce.output.committer.class vectorized.adaptor.custom.udf.whitelist zookeeper.killquery.namespace
  .ssl.keystore.location ...password ...type ..truststore.location ...password ...type;
4 time compactor.aborted.txn.time.threshold .acid.metrics.logger.frequency .cleaner.duration.update.interval
  ..retention.time.seconds .initiator.duration.update.interval .worker.max.sleep.time ..sleep.time
  hook.proto.events.clean.freq ...ttl ..rollover-interval llap.daemon.delegation.token.renew.interval
  ..metrics.timed.window.average.window.length .io.proactive.eviction.sweep.interval .local.dir.cleaner.cleanup.interval
  ....file.modify.time.threshold .nodehealthchecks.minintervalduration .task.scheduler.am.collect.daemon.metrics.ms
  otel.exporter.timeout .metrics.frequency.seconds .retry.initial.backoff ..max.backoff repl.atlas.client.read.timeout
  .external.client.connect.timeout .ranger.client.read.timeout .retry.initial.delay ..jitter ..max.delay.between.retries
  ..total.duration scheduled.queries.executor.idle.sleep.time ...progress.report.interval server2.graceful.stop.timeout
  .historic.operation.log.check.interval .materializedviews.registry.refresh.period
  .operation.log.purgePolicy.timeToLive .saml2.callback.token.ttl .tez.sessions.metrics.collection.interval
  .ui.http.cookie.max.age .wm.delayed.move.timeout ....validator.interval syslog.input.format.file.time.slice
  test.load.interval txn.acid.metrics.reporting.interval;
23 binary|http server2.transport.mode;
23 column|none support.quoted.identifiers;
23 custom|kerberos|ldap|none|nosasl|pam server2.authentication;
23 mr|spark|tez execution.engine;
23 none|orc|rcfile|sequencefile|textfile materializedview.fileformat;
234 all|auto|map|none|only llap.execution.mode;
234 all|chosen|none vectorized.adaptor.usage.mode;
234 auth|auth-conf|auth-int server2.thrift.sasl.qop;
234 bi|etl|hybrid exec.orc.split.strategy;
234 cache|none llap.io.memory.mode;
234 classic|hive server2.table.type.mapping;
234 console|query-routing|rfa llap.daemon.logger;
234 container|llap execution.mode;
234 default|memory|ssd exec.temporary.table.storage;
234 except_llap_owner|false|true llap.remote.token.requires.signing;
234 execution|idonly|none|traverse stageid.rearrange;
234 execution|none|performance|verbose server2.logging.operation.level;
234 false|ignore|true server2.tez.sessions.custom.queue.allowed;
234 ignore|skip|throw msck.path.validation;
234 llap|rcfile|sequencefile|textfile query.result.fileformat;
234 minimal|more|none fetch.task.conversion;
234 none|orc|parquet|rcfile|sequencefile|textfile default.fileformat.managed;
234 orc|parquet|rcfile|sequencefile|textfile default.fileformat;
34 adaptor|better|good vectorized.if.expr.mode;
34 both|brute|freelist llap.io.allocator.discard.method;
34 costbased|heuristic materializedview.rewriting.strategy;
34 default|dummy server2.materializedviews.registry.impl;
34 default|orc|text llap.external.splits.temp.table.storage.format;
34 derby|mssql|mysql|oracle|postgres metastore.db.type;
34 disable|enable|none test.vectorized.execution.enabled.override;
34 hiveserver|metastore|query query.reexecution.stats.persist.scope;
34 json|none|text tez.session.events.print.summary;
34 random|sequential metastore.uri.selection;
4 all|binary|http server2.transport.mode;
4 all|dp|none lock.file.move.protect;
4 all|encode|none llap.io.etl.skip.format;
4 all|metadata|none llap.io.cache.deletedeltas;
4 always|conservative|never cbo.fallback.strategy;
4 binary|string parquet.infer.binary.as;
4 column|none|standard support.quoted.identifiers;
4 compactor|query split.grouping.mode;
4 custom|jwt|kerberos|ldap|none|nosasl|pam|saml server2.authentication;
4 datetime|simple datetime.formatter;
4 disable|enable|none test.mapjoin.full.outer.override;
4 ldap|none server2.webui.auth.method;
4 lenient|smart|strict datetime.formatter.resolver.style;
4 micros|millis|nanos parquet.timestamp.time.unit;
4 mr|tez execution.engine;
4 none|orc|parquet|rcfile|sequencefile|textfile materializedview.fileformat;
4 nonstrict|strict exec.dynamic.partition.mode;`;
