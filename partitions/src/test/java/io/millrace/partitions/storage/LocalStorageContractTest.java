package io.millrace.partitions.storage;

class LocalStorageContractTest extends StorageContract {
    @Override
    protected Storage open() {
        return new LocalStorage(folder.resolve("storage"));
    }
}
