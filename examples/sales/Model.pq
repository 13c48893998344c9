section Section1;

// Linked entities: the first as Power BI writes one, the others in Millrace's shorthand.

shared Orders =
    let
        Source = PowerPlatform.Dataflows(null),
        Workspaces = Source{[Id = "Workspaces"]}[Data],
        Workspace = Workspaces{[workspaceId = "5a1e5000-0000-4000-8000-000000000001"]}[Data],
        Dataflow = Workspace{[dataflowId = "5a1e5000-0000-4000-8000-000000000002"]}[Data],
        Entity = Dataflow{[entity = "Orders", version = ""]}[Data]
    in
        Entity;

shared Customers = Millrace.Entity("Staging", "Customers");

shared Products = Millrace.Entity("Staging", "Products");

// Computed entities: their steps fold to SQL over the cached entities.

shared Sales =
    let
        #"Kept shipped" = Table.SelectRows(Orders, each [Status] <> "cancelled"),
        #"Merged customers" = Table.NestedJoin(#"Kept shipped", {"CustomerId"}, Customers, {"CustomerId"}, "Customers", JoinKind.LeftOuter),
        #"Expanded customers" = Table.ExpandTableColumn(#"Merged customers", "Customers", {"Customer", "Country"}),
        #"Merged products" = Table.NestedJoin(#"Expanded customers", {"ProductId"}, Products, {"ProductId"}, "Products", JoinKind.Inner),
        #"Expanded products" = Table.ExpandTableColumn(#"Merged products", "Products", {"Product", "Category", "UnitPrice"}),
        #"Added revenue" = Table.AddColumn(#"Expanded products", "Revenue", each Currency.From([Quantity] * [UnitPrice]), Currency.Type),
        #"Added month" = Table.AddColumn(#"Added revenue", "Month", each Date.StartOfMonth(Date.From([OrderedAt])), type date),
        #"Removed columns" = Table.RemoveColumns(#"Added month", {"Status", "CustomerId", "ProductId"})
    in
        #"Removed columns";

shared SalesByMonth =
    let
        #"Grouped rows" = Table.Group(Sales, {"Month", "Category"}, {
            {"Orders", each Table.RowCount(_), Int64.Type},
            {"Units", each List.Sum([Quantity]), Int64.Type},
            {"Revenue", each Currency.From(List.Sum([Revenue])), Currency.Type}})
    in
        #"Grouped rows";
