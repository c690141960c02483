-- AlterTable
ALTER TABLE "Grant" ADD COLUMN     "downloadOnlyHosts" TEXT[] DEFAULT ARRAY['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'pypi.org', 'files.pythonhosted.org', 'index.crates.io', 'static.crates.io', 'proxy.golang.org', 'sum.golang.org', 'rubygems.org', 'index.rubygems.org', 'repo.maven.apache.org', 'repo1.maven.org', 'api.nuget.org', 'conda.anaconda.org']::TEXT[];

-- CreateTable
CREATE TABLE "CarriedWork" (
    "id" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "atWork" BOOLEAN NOT NULL,
    "form" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "CarriedWork_pkey" PRIMARY KEY ("id")
);
